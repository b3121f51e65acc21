import { PassThrough } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import type { RunningProcess } from '../../backends/backend.ts';
import { startProcess } from '../../backends/local-process.ts';
import { tail } from '../../tools/bounds.ts';
import { makeDataFolder } from '../plugins.ts';
import { guestStart } from './guest.ts';
import type { Launch } from './launch.ts';

const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
const KEPT_ERROR_CHARS = 4000;
/** How long a server has to leave by itself once its input ends, and its last output to arrive once it has left. */
const GRACE_MS = 200;

/** The client's own transport hands down the daemon's environment, and leaves a server's descendants running. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: Transport['onmessage'];
  /** Why the server went away, if it did so unasked. */
  ending: string | undefined;
  stderr = '';
  private readonly launch: Launch;
  private readonly home: string;
  private readonly input = new PassThrough();
  private readonly buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
  private running: Promise<RunningProcess> | undefined;
  private closing: Promise<void> | undefined;

  constructor(launch: Launch, home: string) {
    this.home = home;
    this.launch = launch;
  }

  async start(): Promise<void> {
    const { entry, inherited, guest, plugin } = this.launch;
    if (plugin) makeDataFolder(plugin, this.home);
    const declared = {
      command: [entry.command, ...entry.args],
      cwd: entry.cwd as string,
      env: { ...inherited, ...entry.env },
    };
    const { env, ...request } = guest ? guestStart(declared, this.home) : declared;
    this.running = startProcess(request, env, this.input);
    const { stdout, stderr, exited } = await this.running;
    stdout.on('data', (chunk) => this.receive(chunk));
    stderr?.setEncoding('utf8').on('data', (text) => {
      this.stderr = tail(this.stderr + text, KEPT_ERROR_CHARS);
    });
    const drained = Promise.all([stdout, stderr].map((stream) => new Promise((done) => stream?.once('close', done))));
    void exited.then(async ({ code, signal }) => {
      await Promise.race([drained, delay(GRACE_MS)]);
      this.lose(signal ? `was ended by ${signal}` : `exited with code ${code}`);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.closing) this.input.write(serializeMessage(message));
  }

  /** Resolves once the server and its descendants are gone. */
  close(): Promise<void> {
    if (!this.closing) {
      this.closing = this.stop();
      this.onclose?.();
    }
    return this.closing;
  }

  private async stop(): Promise<void> {
    this.input.end();
    const running = await this.running?.catch(() => undefined);
    await Promise.race([running?.exited, delay(GRACE_MS)]);
    await running?.stop();
  }

  private lose(ending: string): void {
    if (!this.closing) this.ending = ending;
    void this.close();
  }

  private receive(chunk: Buffer): void {
    try {
      this.buffer.append(chunk);
    } catch {
      this.lose('sent a message of over 64 MB');
    }
    for (let more = true; more; ) {
      try {
        const message = this.buffer.readMessage();
        if (message) this.onmessage?.(message);
        else more = false;
      } catch (error) {
        // A line of JSON that is no message, such as a log record.
        this.onerror?.(error as Error);
      }
    }
  }
}

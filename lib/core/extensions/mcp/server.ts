import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Client, RequestOptions } from '@modelcontextprotocol/client';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { unlessAborted } from '../../abort.ts';
import { Secrets } from '../../settings/secrets.ts';
import { atomicWriter } from '../../store/document.ts';
import type { Connection } from './connection.ts';
import type { Launch } from './launch.ts';
import { hashOf } from './names.ts';
import { type Offer, offerSchema } from './offer.ts';
import { secretValues } from './secret-values.ts';

const START_TIMEOUT_SEC = 20;
const CALL_TIMEOUT_SEC = 300;

/** One attempt to run the server, from its start until it is stopped or lost. */
interface Run {
  controller: AbortController;
  ready: Promise<Connection>;
  connection?: Connection;
}

/** A server that runs only while it is wanted. What it offers is known without it, once it has been seen. */
export class Server {
  readonly launch: Launch;
  readonly secrets = new Secrets();
  state: 'stopped' | 'starting' | 'ready' | 'error' = 'stopped';
  offer: Offer | undefined;
  /** Why the last start failed. */
  failure: string | undefined;
  startedAt = 0;
  /** How long it stays up unused; 0 is for ever. */
  idleSec = 0;
  private readonly home: string;
  private readonly offerPath: string;
  /** Asked before each start, since the turn that holds its tools may have edited its entry or its script. */
  private readonly isAllowed: () => boolean;
  private retired = false;
  private run: Run | undefined;
  private stopped: Promise<unknown> = Promise.resolve();
  private requests = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(launch: Launch, home: string, isAllowed: () => boolean) {
    this.isAllowed = isAllowed;
    this.launch = launch;
    this.home = home;
    this.secrets.add(secretValues(launch.entry));
    this.offerPath = join(home, 'cache', 'mcp', `${hashOf([launch.entry, launch.edition]).slice(0, 32)}.json`);
    try {
      this.offer = offerSchema.parse(JSON.parse(readFileSync(this.offerPath, 'utf8')));
    } catch {
      // Not seen yet, or the cache is damaged: starting the server fills it.
    }
  }

  /** Whether the entry's `tools` filter lets a tool through. */
  includes(tool: string): boolean {
    const { include, exclude } = this.launch.entry.tools ?? {};
    return (include?.includes(tool) ?? true) && !exclude?.includes(tool);
  }

  start(): Promise<Connection> {
    if (this.retired || !(this.run || this.isAllowed())) {
      return Promise.reject(this.error('was changed or turned off during this turn. `/mcp` shows its state.'));
    }
    if (!this.run) {
      const run = { controller: new AbortController() } as Run;
      this.run = run;
      this.state = 'starting';
      this.startedAt = Date.now();
      run.ready = this.open(run);
    }
    return this.run.ready;
  }

  /** Resolves once its processes are gone. The next request starts it again. */
  async stop(): Promise<void> {
    const { run } = this;
    this.run = undefined;
    this.state = 'stopped';
    clearTimeout(this.idleTimer);
    run?.controller.abort(this.error('was stopped.'));
    this.stopped = Promise.all([this.stopped, run?.connection?.close()]).then(() => {});
    await this.stopped;
  }

  /** Stops it for good: a turn that still holds its tools cannot start it again. */
  retire(): Promise<void> {
    this.retired = true;
    return this.stop();
  }

  /** Sends one request, starting the server if need be. A failure names the server. */
  async request<Result>(
    send: (client: Client, options: RequestOptions) => Promise<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    const timeoutSec = this.launch.entry.toolTimeoutSec ?? CALL_TIMEOUT_SEC;
    this.requests++;
    try {
      for (let attempt = 1; ; attempt++) {
        const connection = await unlessAborted(this.start(), signal);
        try {
          return await send(connection.client, { signal, timeout: timeoutSec * 1000, resetTimeoutOnProgress: true });
        } catch (error) {
          if (attempt > 1 || !connection.isForgotten(error)) throw this.error(connection.explain(error, timeoutSec));
          if (this.run?.connection === connection) await this.stop();
        }
      }
    } finally {
      this.requests--;
      this.stopWhenIdle();
    }
  }

  private async open(run: Run): Promise<Connection> {
    const { home, launch, secrets } = this;
    const { signal } = run.controller;
    const timeoutSec = launch.entry.timeoutSec ?? START_TIMEOUT_SEC;
    // The last run may hold a lock or a port.
    const [{ Connection }] = await Promise.all([import('./connection.ts'), this.stopped]);
    signal.throwIfAborted();
    const onLost = (): void => void (this.run === run && this.stop());
    const connection = new Connection({ home, launch, secrets, onLost, onOffer: (offer) => this.remember(offer) });
    run.connection = connection;
    const silent = this.error(`did not answer within ${timeoutSec} s. A slow one needs a larger "timeoutSec".`);
    const timer = setTimeout(() => run.controller.abort(silent), timeoutSec * 1000);
    try {
      await unlessAborted(connection.open(signal, timeoutSec * 1000), signal);
    } catch (error) {
      if (this.run !== run) throw signal.reason;
      const unset = launch.unset.length > 0 ? ` Not set in your environment: ${launch.unset.join(', ')}.` : '';
      const failure = signal.aborted ? silent : this.error(connection.explain(error, timeoutSec) + unset);
      void this.stop();
      this.state = 'error';
      this.failure = failure.message;
      throw failure;
    } finally {
      clearTimeout(timer);
    }
    this.state = 'ready';
    this.failure = undefined;
    this.stopWhenIdle();
    return connection;
  }

  private async remember(listed: Offer): Promise<void> {
    const offer = this.secrets.clean(listed);
    const text = JSON.stringify(offer);
    if (text === JSON.stringify(this.offer)) return;
    this.offer = offer;
    try {
      (await atomicWriter())(this.offerPath, text);
    } catch {
      // A home that cannot be written only means that the next daemon has to ask again.
    }
  }

  private stopWhenIdle(): void {
    clearTimeout(this.idleTimer);
    if (this.idleSec === 0 || this.state !== 'ready') return;
    this.idleTimer = setTimeout(() => this.requests === 0 && this.stop(), this.idleSec * 1000).unref();
  }

  private error(predicate: string): SnowpeaError {
    return new SnowpeaError('tool_inactive', `MCP server ${this.launch.name} ${predicate}`);
  }
}

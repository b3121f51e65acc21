import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { createConnection } from 'node:net';
import { dirname, join } from 'node:path';
import { build, PROTOCOL_VERSION } from '../protocol/build.ts';
import { type Channel, ipcChannel, socketChannel } from '../protocol/channel.ts';
import { describeFailure, SnowpeaError } from '../protocol/errors.ts';
import { DAEMON_ARGUMENT } from '../protocol/home.ts';
import type { Greeting } from '../protocol/lifecycle.ts';
import { socketPath } from '../protocol/socket-path.ts';
import { Client } from './client.ts';

const ATTEMPTS = 4;
const GREETING_TIMEOUT_MS = 15_000;

const logPath = (home: string): string => join(home, 'logs', 'daemon.log');

/** Connects to the daemon of `home`, forking one if none answers and replacing an idle one of another build. */
export async function connect(home: string): Promise<Client> {
  const path = await socketPath(home);
  // A fork that lost the race for the socket, or a daemon on its way out, closes the channel: try again.
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const client = new Client((await dial(path)) ?? (await forkDaemon(home)));
    const greeting = await greet(client, path);
    if (!greeting) continue;
    if (greeting.build.id === build.id) return client;
    if (!greeting.busy && (await client.call('daemon.stop', { ifIdle: true })).stopping) {
      await client.closed;
      continue;
    }
    const mismatch =
      `The daemon is ${greeting.build.version} (${greeting.build.id}) and this is ${build.version} (${build.id}). ` +
      'It is busy; it will be replaced once it is idle, or run `snowpea daemon stop`.';
    if (greeting.protocolVersion !== PROTOCOL_VERSION) throw new SnowpeaError('daemon_unreachable', mismatch);
    client.notice = mismatch;
    return client;
  }
  throw new SnowpeaError('daemon_unreachable', `The daemon did not start. See ${logPath(home)}.`);
}

/** Connects to whichever daemon is running, and starts none. */
export async function connectIfRunning(home: string): Promise<Client | undefined> {
  const path = await socketPath(home);
  const channel = await dial(path);
  const client = channel && new Client(channel);
  return client && (await greet(client, path)) ? client : undefined;
}

async function greet(client: Client, path: string): Promise<Greeting | undefined> {
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    client.close();
  }, GREETING_TIMEOUT_MS);
  try {
    return await client.call('daemon.hello', { buildId: build.id, env: process.env as Record<string, string> });
  } catch (error) {
    if (timedOut)
      throw new SnowpeaError('daemon_unreachable', `The daemon at ${path} does not answer. End its process.`);
    if (describeFailure(error).code === 'daemon_unreachable') return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function dial(path: string): Promise<Channel | undefined> | undefined {
  if (process.platform !== 'win32' && !existsSync(path)) return undefined;
  return new Promise((resolve) => {
    const socket = createConnection(path, () => resolve(socketChannel(socket)));
    socket.once('error', () => resolve(undefined));
  });
}

async function forkDaemon(home: string): Promise<Channel> {
  const { fork } = await import('node:child_process');
  mkdirSync(dirname(logPath(home)), { recursive: true, mode: 0o700 });
  // Never the caller's pipes: a script would wait for them to close.
  const log = openSync(logPath(home), 'a', 0o600);
  const child = fork(join(dirname(import.meta.filename), 'launcher.cjs'), [DAEMON_ARGUMENT, '--home', home], {
    cwd: home,
    detached: true,
    execArgv: [],
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  child.on('error', () => child.emit('disconnect'));
  child.unref();
  // Unless told so, Node stops waiting on the channel once a large message has been written to it.
  child.channel?.ref();
  return ipcChannel(child);
}

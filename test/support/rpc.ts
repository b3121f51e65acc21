import { once } from 'node:events';
import { createConnection } from 'node:net';
import { Client } from '../../lib/client/client.ts';
import { socketChannel } from '../../lib/protocol/channel.ts';
import { type Sandbox, until } from './sandbox.ts';

/** A client on the real daemon's socket with one session open, as a terminal would have. */
export async function openSession(sandbox: Sandbox, params: object = {}) {
  const socket = createConnection((await sandbox.json(['daemon', 'start'])).socket);
  await once(socket, 'connect');
  const client = new Client(socketChannel(socket));
  const events: any[] = [];
  client.onEvent = (event) => events.push(event);
  await client.call('daemon.hello', { buildId: 'test', env: sandbox.env as Record<string, string> });
  const opened = await client.call('session.open', { workdir: sandbox.project, surface: 'tui', ...params });
  const { sessionId } = opened;

  const payloads = (kind: string) => events.filter((event) => event.kind === kind).map((event) => event.payload);
  const prompt = async (text: string) => (await client.call('session.prompt', { sessionId, text })).turnId;
  const ended = async (turnId: string) =>
    (await until(() => payloads('turn.done').find((done) => done.turnId === turnId))).reason;

  /** Runs one turn, giving every question the same answer, and returns the questions. */
  async function turn(text: string, answer: { allow: boolean; scope?: any } = { allow: false }) {
    const asked: any[] = [];
    client.onEvent = (event) => {
      events.push(event);
      if (event.kind !== 'approval.requested') return;
      asked.push(event.payload);
      void client.call('approval.answer', { requestId: event.payload.requestId, ...answer });
    };
    await ended(await prompt(text));
    return asked;
  }

  return { client, socket, opened, sessionId, events, payloads, prompt, ended, turn };
}

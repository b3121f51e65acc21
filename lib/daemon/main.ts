import { createServer } from 'node:net';
import { type IpcEnd, ipcChannel, socketChannel } from '../protocol/channel.ts';
import { socketPath } from '../protocol/socket-path.ts';
import { Daemon } from './daemon.ts';
import { claimSocket } from './listen.ts';

export async function main(home: string): Promise<void> {
  const path = await socketPath(home);
  const server = createServer();
  const daemon = new Daemon(home, path);
  server.on('connection', (socket) => daemon.serve(socketChannel(socket)));
  // The client of a daemon that lost the race sees its channel close, and dials the winner.
  if (!(await claimSocket(server, path))) process.exit(0);
  if (process.connected) daemon.serve(ipcChannel(process as IpcEnd));

  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void daemon.stop());
  // One session's fault must not end the others.
  process.on('uncaughtException', (error) => console.error(new Date().toISOString(), error));
}

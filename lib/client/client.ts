import type { MethodName, Params, Result } from '../protocol/api.ts';
import type { Channel } from '../protocol/channel.ts';
import { SnowpeaError } from '../protocol/errors.ts';
import type { SessionEvent } from '../protocol/events.ts';
import type { EventNotification, RpcResponse } from '../protocol/rpc.ts';

interface PendingCall {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export const connectionLost = (): SnowpeaError =>
  new SnowpeaError('daemon_unreachable', 'The connection to the daemon was lost.');

/** Typed calls to the daemon, and the events of the sessions that this client has open. */
export class Client {
  onEvent: (event: SessionEvent) => void = () => {};
  /** Set when a busy daemon of another build had to be kept. */
  notice: string | undefined;
  readonly closed: Promise<void>;
  private readonly channel: Channel;
  private readonly pending = new Map<RpcResponse['id'], PendingCall>();
  private nextId = 1;
  private open = true;

  constructor(channel: Channel) {
    this.channel = channel;
    channel.onMessage((message) => this.receive(message as RpcResponse | EventNotification | undefined));
    this.closed = new Promise((resolve) => {
      channel.onClose(() => {
        this.open = false;
        for (const call of this.pending.values()) call.reject(connectionLost());
        this.pending.clear();
        resolve();
      });
    });
  }

  call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    if (!this.open) return Promise.reject(connectionLost());
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.pending.set(id, { resolve: resolve as PendingCall['resolve'], reject });
      this.channel.send({ jsonrpc: '2.0', id, method, params });
    });
  }

  close(): void {
    this.channel.close();
  }

  private receive(message: RpcResponse | EventNotification | undefined): void {
    if (!message) return;
    if ('method' in message) {
      this.onEvent(message.params);
      return;
    }
    const call = this.pending.get(message.id);
    this.pending.delete(message.id);
    if (message.error) call?.reject(new SnowpeaError(message.error.data.code, message.error.message));
    else call?.resolve(message.result);
  }
}

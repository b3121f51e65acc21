import type { Client } from '../../client/client.ts';
import type { MethodName, Params, Result } from '../../protocol/api.ts';
import type { SessionEvent } from '../../protocol/events.ts';

export interface LinkListener {
  event(event: SessionEvent): void;
  notice(message: string): void;
  lost(): void;
}

/** The connection to the daemon. A call connects first when there is none, starting a daemon if need be. */
export class DaemonLink {
  private readonly home: string;
  private readonly listener: LinkListener;
  private client: Promise<Client> | undefined;

  constructor(home: string, listener: LinkListener) {
    this.home = home;
    this.listener = listener;
  }

  async call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    this.client ??= this.connect().catch((error) => {
      this.client = undefined;
      throw error;
    });
    return (await this.client).call(method, params);
  }

  private async connect(): Promise<Client> {
    const { connect } = await import('../../client/connect.ts');
    const client = await connect(this.home);
    client.onEvent = this.listener.event;
    if (client.notice) this.listener.notice(client.notice);
    void client.closed.then(() => {
      this.client = undefined;
      this.listener.lost();
    });
    return client;
  }
}

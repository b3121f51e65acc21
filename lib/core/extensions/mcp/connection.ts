import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  type Transport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { build } from '../../../protocol/build.ts';
import type { Secrets } from '../../settings/secrets.ts';
import { clip, tail } from '../../tools/bounds.ts';
import { causeCode } from './cause.ts';
import { hasOwnCredentials, type Launch } from './launch.ts';
import { readOffer } from './listing.ts';
import type { Offer } from './offer.ts';
import { StdioTransport } from './stdio-transport.ts';

export interface ConnectionOptions {
  home: string;
  launch: Launch;
  secrets: Secrets;
  onOffer(offer: Offer): Promise<void>;
  onLost(): void;
}

const MAX_REASON_CHARS = 600;
/** They would crowd out the line that says what went wrong. */
const STACK_FRAME = /^[ \t]+at .*\n?/gm;

/** One run of a server, or one session with it. Loading this file loads the MCP client. */
export class Connection {
  client!: Client;
  private readonly options: ConnectionOptions;
  private transport: Transport | undefined;

  constructor(options: ConnectionOptions) {
    this.options = options;
  }

  async open(signal: AbortSignal, timeout: number): Promise<void> {
    const { type } = this.options.launch.entry;
    try {
      // Asking a program for its revision first would cost a second start, and some crash on the question.
      await this.shakeHands(type === 'http' ? 'auto' : 'legacy', signal, timeout);
    } catch (error) {
      if (type !== 'stdio' || !(error instanceof ProtocolError)) throw error;
      await this.close();
      await this.shakeHands('auto', signal, timeout);
    }
    await this.options.onOffer(await readOffer(this.client, { signal, timeout }));
    this.client.onclose = this.options.onLost;
    this.client.onerror = (error) => {
      // The old transport's answers all come over one stream, and a new stream is a new session.
      if (error instanceof SseError) this.options.onLost();
    };
  }

  async close(): Promise<void> {
    await this.transport?.close();
  }

  /** Whether the server refused the request unread, as it does after a restart. */
  isForgotten(error: unknown): boolean {
    return this.transport?.sessionId !== undefined && [400, 404].includes(statusOf(error) ?? 0);
  }

  /** Completes the sentence "MCP server x …". */
  explain(error: unknown, timeoutSec: number): string {
    const { launch, secrets } = this.options;
    const program = this.transport instanceof StdioTransport ? this.transport : undefined;
    const printed = tail(
      secrets
        .mask(program?.stderr ?? '')
        .replace(STACK_FRAME, '')
        .trim(),
      MAX_REASON_CHARS,
    );
    const lastWords = printed && ` It printed: ${printed}`;
    if (program?.ending) return `${program.ending}.${lastWords}`;
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      return `did not answer within ${timeoutSec} s.${lastWords}`;
    }
    if (error instanceof UnauthorizedError || statusOf(error) === 401) {
      return hasOwnCredentials(launch)
        ? 'refused its Authorization header (HTTP 401). Check the token.'
        : `wants you to sign in. Run \`snowpea mcp login ${launch.name}\`.`;
    }
    const { message } = error as Error;
    const code = causeCode(error);
    const status = statusOf(error) ? `HTTP ${statusOf(error)}: ` : '';
    const reason = code
      ? `it cannot be reached (${code})`
      : status + secrets.mask(message).replace(/^Version negotiation[^:]*: |\.$/g, '');
    return `failed: ${clip(reason, MAX_REASON_CHARS)}.`;
  }

  private async shakeHands(mode: 'auto' | 'legacy', signal: AbortSignal, timeout: number): Promise<void> {
    const transport = await this.createTransport();
    signal.throwIfAborted();
    const onChanged = (): void =>
      void readOffer(client, { timeout })
        .then(this.options.onOffer)
        .catch(() => {});
    const relist = { autoRefresh: false, debounceMs: 0, onChanged };
    const client = new Client(
      { name: 'snowpea', version: build.version },
      { versionNegotiation: { mode }, listChanged: { tools: relist, prompts: relist } },
    );
    this.client = client;
    this.transport = transport;
    await client.connect(transport, { signal, timeout });
  }

  private async createTransport(): Promise<Transport> {
    const { home, launch, secrets } = this.options;
    if (launch.entry.type === 'stdio') return new StdioTransport(launch, home);
    const { httpTransport } = await import('./http-transport.ts');
    const { storedSignIn } = await import('./oauth.ts');
    return httpTransport(launch, hasOwnCredentials(launch) ? undefined : storedSignIn(home, launch, secrets));
  }
}

function statusOf(error: unknown): number | undefined {
  return error instanceof SdkHttpError ? error.status : error instanceof SseError ? error.code : undefined;
}

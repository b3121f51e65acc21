import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import { SnowpeaError, systemCode } from '../../protocol/errors.ts';
import { proxyFor } from '../providers/transport/dispatcher.ts';
import { exchange, type HttpRequest, type ResponseHeaders, Stalled } from '../providers/transport/exchange.ts';

const MAX_BODY_MB = 10;
const MAX_BODY_BYTES = MAX_BODY_MB * 1e6;

const DECOMPRESSORS = new Map([
  ['gzip', promisify(unzip)],
  ['x-gzip', promisify(unzip)],
  ['deflate', promisify(unzip)],
  ['br', promisify(brotliDecompress)],
]);

export interface ResponseHead {
  status: number;
  /** Empty when the header is missing. */
  header(name: string): string;
}

export interface Download extends ResponseHead {
  body: Buffer;
}

export interface DownloadRequest extends Omit<HttpRequest, 'stallTimeoutMs'> {
  /** For the whole response, however steadily it trickles in. */
  timeoutMs: number;
  /** Whether the body is worth reading. */
  wanted?(head: ResponseHead): boolean;
}

export const webError = (message: string): SnowpeaError => new SnowpeaError('provider_error', message);

/** One whole response, decompressed, within limits of time and size. Redirects are not followed. */
export async function download({ timeoutMs, wanted, ...request }: DownloadRequest): Promise<Download> {
  const { url, signal } = request;
  const tooLarge = (): Error => webError(`${url.host} sent more than ${MAX_BODY_MB} MB. Look for a smaller page.`);
  let headers: ResponseHeaders = {};
  const head: ResponseHead = { status: 0, header: (name) => [headers[name]].flat()[0] ?? '' };
  const chunks: Buffer[] = [];
  let bytes = 0;
  let skipped = false;
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new Stalled()), timeoutMs);
  try {
    await exchange(
      {
        ...request,
        headers: { 'accept-encoding': 'gzip, br', ...request.headers },
        stallTimeoutMs: timeoutMs,
        signal: signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal,
      },
      {
        start(status, received) {
          head.status = status;
          headers = received;
          skipped = wanted?.(head) === false;
        },
        receive(chunk) {
          if (skipped) return true;
          chunks.push(chunk);
          bytes += chunk.length;
          if (bytes > MAX_BODY_BYTES) throw tooLarge();
          return false;
        },
      },
    );
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof SnowpeaError ? error : webError(whyUnreachable(request, error as Error));
  } finally {
    clearTimeout(timer);
  }
  const body = Buffer.concat(chunks);
  const encoding = head.header('content-encoding').trim().toLowerCase();
  const decompress = DECOMPRESSORS.get(encoding);
  if (!decompress || body.length === 0) return { ...head, body };
  try {
    return { ...head, body: await decompress(body, { maxOutputLength: MAX_BODY_BYTES }) };
  } catch (error) {
    if (systemCode(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge();
    throw webError(`${url.host} sent a damaged ${encoding} body. Try again later.`);
  }
}

function whyUnreachable({ url, env }: Pick<HttpRequest, 'url' | 'env'>, error: Error): string {
  if (error instanceof Stalled) return `${url.host} did not answer in time. Try again later.`;
  const code = systemCode(error) ?? '';
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return `${url.host} has a certificate that is not trusted (${code}). For a private authority, set NODE_EXTRA_CA_CERTS and restart the daemon.`;
  }
  const check = proxyFor(url, env) ? 'the proxy in HTTPS_PROXY or HTTP_PROXY, and NO_PROXY' : 'the network';
  return `${url.host} could not be reached (${error.message || code}). Check the address and ${check}.`;
}

import { systemCode } from '../../protocol/errors.ts';
import { isLoopback } from './base-url.ts';
import { parseJson } from './json.ts';
import { type Endpoint, ProviderError, type ProviderFault } from './provider.ts';
import { proxyFor } from './transport/dispatcher.ts';
import { type ResponseHeaders, Stalled } from './transport/exchange.ts';
import { onPlan, vendorNamed } from './vendors.ts';

const MAX_DETAIL_CHARS = 300;
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

const OVERFLOW = anyOf(
  'prompt (is )?too long',
  'prompt exceeds max length',
  'exceeds? the (available )?context',
  'context_length_exceeded',
  'exceed_context_size_error',
  'input token count.{0,40}exceeds the maximum',
  'maximum (context|prompt) length',
  'context window exceeds limit',
  'exceeded model token limit',
  'range of input length should be',
  'greater than the context length',
  '"code": ?"?1261\\b',
);
const RATE_LIMIT = anyOf('rate.?limit', 'too many requests', 'per min');
const QUOTA = anyOf(
  'insufficient_quota',
  'enforced_spend_limit_reached',
  'subscription_sharing_usage_limit_exceeded',
  'exceeded_current_quota',
  'credit balance is too low',
  'insufficient (balance|credits)',
  'used all available credits',
  'arrearage',
  '"quotaId": ?"\\w*PerDay',
);
const BAD_KEY = anyOf('API_KEY_INVALID', '(invalid|incorrect).api.key', 'authentication_error');
const UNKNOWN_MODEL = anyOf(
  'model_not_found',
  '\\bmodels?\\b[^{}]{0,100}?(not found|not exist)',
  'not a valid model',
  '(unknown|invalid) model',
  'not_found_error.{0,20}"model: ',
);
/** llama.cpp answers 500 to requests that can never succeed. */
const PERMANENT = anyOf(
  '--jinja',
  'input is not supported',
  'failed to parse tool call arguments',
  'roles must alternate',
);

export interface VendorResponse {
  /** Absent for an error inside a stream. */
  status?: number;
  text: string;
  headers?: ResponseHeaders;
}

interface ErrorBody {
  error?: string | { message?: unknown; code?: unknown; metadata?: { raw?: unknown } };
  message?: unknown;
  detail?: unknown;
}

function nameOf(endpoint: Endpoint): string {
  const vendor = vendorNamed(endpoint.provider);
  return vendor.selfHosted ? `The server at ${new URL(endpoint.baseUrl).host}` : vendor.label;
}

/** The message is the vendor's name followed by `predicate`. */
export function failure(
  endpoint: Endpoint,
  fault: ProviderFault,
  predicate: string,
  retryAfterMs?: number,
): ProviderError {
  return new ProviderError(fault, `${nameOf(endpoint)} ${predicate}`, retryAfterMs);
}

/** Makes outside text one bounded line that never repeats the key. */
function quote({ apiKey }: Endpoint, detail: string): string {
  // Shorter keys are the placeholders that local servers take, such as "ollama".
  const masked = apiKey && apiKey.length >= 8 ? detail.replaceAll(apiKey, '[key]') : detail;
  const line = masked.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > MAX_DETAIL_CHARS
    ? `${line.slice(0, MAX_DETAIL_CHARS).toWellFormed()}…`
    : line.replace(/\.$/, '');
}

function readError(text: string): { detail: string; code?: unknown } {
  const body = [parseJson(text)].flat()[0] as ErrorBody | null | undefined;
  const error = typeof body?.error === 'object' ? body.error : undefined;
  const said = [error?.metadata?.raw, error?.message, body?.message, body?.error, body?.detail].find(
    (part) => typeof part === 'string',
  );
  const page = text.trimStart().startsWith('<') && `a web page titled "${/<title>([^<]*)/i.exec(text)?.[1] ?? ''}"`;
  return { detail: said ?? (page || text), code: error?.code };
}

function retryDelay({ headers = {}, text }: VendorResponse): number | undefined {
  const after = String(headers['retry-after']);
  const delays = [
    Number(headers['retry-after-ms']),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
    Number(/"retryDelay": ?"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ];
  const delay = delays.find(Number.isFinite);
  return delay === undefined ? undefined : Math.max(0, Math.round(delay));
}

function faultOf(status: number | undefined, { text, headers }: VendorResponse): ProviderFault {
  if (status !== 429 && !RATE_LIMIT.test(text) && (status === 413 || OVERFLOW.test(text))) return 'overflow';
  if (status === 402 || QUOTA.test(text)) return 'quota';
  if (status === 401 || BAD_KEY.test(text)) return 'auth';
  const passing =
    status === undefined ? !/invalid_(request|prompt)/.test(text) : status >= 500 || [408, 409, 429].includes(status);
  if ((status === undefined || !passing) && UNKNOWN_MODEL.test(text)) return 'unknown_model';
  if (status === 403) return 'auth';
  const advice = headers?.['x-should-retry'];
  return (advice ? advice === 'true' : passing && !PERMANENT.test(text)) ? 'transient' : 'rejected';
}

/** Turns an error that the vendor reported, by status or inside a stream, into a fault and a line for the user. */
export function vendorFailure(endpoint: Endpoint, response: VendorResponse): ProviderError {
  const { provider, model, baseUrl } = endpoint;
  const { detail, code } = readError(response.text);
  const status = response.status ?? (typeof code === 'number' && code >= 400 && code < 600 ? code : undefined);
  const fault = faultOf(status, response);
  const said = `(${[status, quote(endpoint, detail)].filter(Boolean).join(': ')})`;
  const setup = `snowpea setup --vendor ${provider}`;
  const redirect = response.headers?.location;
  const rejection = redirect
    ? `redirects to ${quote(endpoint, String(redirect))}. If you trust that address, run: ${setup} --base-url URL`
    : status === 200 || status === 404 || status === 405
      ? `has no model API at ${baseUrl.split('?')[0]} ${said}. Run: ${setup} --base-url URL`
      : `rejected the request ${said}. Try another model with /model or --provider.`;
  const topUp = onPlan(endpoint) ? "Wait for the plan's limit to reset" : 'Add credit';
  const predicates: Record<ProviderFault, string> = {
    auth: endpoint.login
      ? `refused the sign-in ${said}. Run: snowpea provider login ${provider}`
      : `${endpoint.apiKey ? 'refused the key' : 'needs a key'} ${said}. Run: ${setup} --key KEY`,
    quota: `says the account's credit or quota is used up ${said}. ${topUp}, or switch vendor with /model or --provider.`,
    unknown_model: `does not know the model "${model}" ${said}. Pick one with /model, or run: ${setup} --model NAME`,
    overflow: `says the conversation is too long for ${model} ${said}. Run /compact, or start a new session.`,
    transient: `${status === 429 ? 'is limiting requests' : 'failed to answer'} ${said}. Try again shortly.`,
    rejected: rejection,
  };
  return failure(endpoint, fault, predicates[fault], retryDelay(response));
}

/** Explains why a request got no whole answer. */
export function networkFailure(endpoint: Endpoint, error: Error): ProviderError {
  if (error instanceof ProviderError) return error;
  return Object.assign(explainSilence(endpoint, error), { unanswered: true });
}

function explainSilence(endpoint: Endpoint, error: Error): ProviderError {
  if (error instanceof Stalled) {
    const setting = `providers.${endpoint.provider}.stall_timeout_sec`;
    return failure(
      endpoint,
      'transient',
      `sent nothing for ${endpoint.stallTimeoutMs / 1000} s. Try again, or raise ${setting}.`,
    );
  }
  const url = new URL(endpoint.baseUrl);
  const code = systemCode(error) ?? '';
  const cause = quote(endpoint, error.message || code);
  const proxy = proxyFor(url, endpoint.env);
  const moveIt = `snowpea setup --vendor ${endpoint.provider} --base-url URL`;
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return failure(
      endpoint,
      'rejected',
      `has a certificate that is not trusted (${cause}). For a private authority, set NODE_EXTRA_CA_CERTS and run: snowpea daemon stop`,
    );
  }
  if (/^(ERR_SSL_WRONG|ERR_SSL_PACKET|EPROTO|HPE_INVALID_CONSTANT)/.test(code)) {
    return failure(endpoint, 'rejected', `does not speak ${url.protocol.slice(0, -1)} at ${url.host}. Run: ${moveIt}`);
  }
  if (proxy) {
    const permanent = /\b40[37]\b/.test(cause) || /INVALID_(URL|ARG)/.test(code) || error instanceof URIError;
    return failure(
      endpoint,
      permanent ? 'rejected' : 'transient',
      `could not be reached (${cause}). Check the proxy in HTTPS_PROXY or HTTP_PROXY, and NO_PROXY.`,
    );
  }
  if (code === 'ECONNREFUSED' && (isLoopback(url) || vendorNamed(endpoint.provider).selfHosted)) {
    return new ProviderError(
      'rejected',
      `Nothing is listening at ${url.origin}. Start the model server (such as ollama serve or llama-server), or run: ${moveIt}`,
    );
  }
  const broke = /^(UND_ERR_SOCKET|UND_ERR_RES_CONTENT|ECONNRESET|EPIPE|HPE_)/.test(code);
  return failure(
    endpoint,
    'transient',
    `${broke ? 'closed the connection early' : 'could not be reached'} (${cause}). Check the network and try again.`,
  );
}

import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Step } from '../../fixtures/model-server/index.ts';
import { connect, send, sse } from './support.ts';

const error = (status: number, error: object | string): Step => ({ status, body: JSON.stringify({ error }) });
const said = (message: string, status = 400): Step => ({ status, message });
const streamed = (event: object): Step => ({ body: sse(event) });
const geminiLimit = (quotaId: string) =>
  error(429, {
    message: 'You exceeded your current quota.',
    details: [{ violations: [{ quotaId }] }, { retryDelay: '12.5s' }],
  });

const cases: [what: string, vendor: string, step: Step, expected: object][] = [
  ['an overloaded vendor', 'anthropic', said('Overloaded', 529), { fault: 'transient' }],
  [
    'a delay in milliseconds',
    'anthropic',
    { status: 429, headers: { 'retry-after-ms': '40', 'retry-after': '1' } },
    { retryAfterMs: 40 },
  ],
  [
    'a delay that has passed',
    'openai',
    { status: 503, headers: { 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' } },
    { retryAfterMs: 0 },
  ],
  ['advice not to retry', 'anthropic', { status: 500, headers: { 'x-should-retry': 'false' } }, { fault: 'rejected' }],
  [
    'a spend limit',
    'anthropic',
    error(429, { message: 'No.', details: { error_code: 'enforced_spend_limit_reached' } }),
    { fault: 'quota' },
  ],
  ['no credit', 'anthropic', said('Your credit balance is too low to access the API.'), { fault: 'quota' }],
  ['no quota', 'openai', error(429, { message: 'Check your plan.', code: 'insufficient_quota' }), { fault: 'quota' }],
  ['no balance', 'deepseek', said('Insufficient Balance', 402), { fault: 'quota' }],
  ['a limit per minute', 'gemini', geminiLimit('RequestsPerMinute'), { fault: 'transient', retryAfterMs: 12_500 }],
  ['a limit per day', 'gemini', geminiLimit('GenerateRequestsPerDayPerProject'), { fault: 'quota' }],
  [
    'a bad key with status 400',
    'gemini',
    error(400, { message: 'API key not valid.', details: [{ reason: 'API_KEY_INVALID' }] }),
    { fault: 'auth' },
  ],
  ['an unknown model', 'anthropic', said('model: mock', 404), { fault: 'unknown_model', message: /"mock".*\/model/ }],
  ['an unknown model', 'openai', said('The model `mock` does not exist', 404), { fault: 'unknown_model' }],
  [
    'an unknown model',
    'gemini',
    said('models/mock is not found for API version v1beta', 404),
    { fault: 'unknown_model' },
  ],
  ['an unknown model', 'openrouter', said('mock is not a valid model ID'), { fault: 'unknown_model' }],
  ['a wrong path', 'local', { status: 404, body: '404 page not found' }, { fault: 'rejected', message: /--base-url/ }],
  [
    'a web page',
    'local',
    { body: '<!doctype html>\n<title>Sign in</title>' },
    { fault: 'rejected', message: /web page titled "Sign in".*--base-url/ },
  ],
  [
    "a gateway's error page",
    'kimi',
    { status: 502, body: '<html><title>Bad Gateway</title>' },
    { fault: 'transient', message: /Bad Gateway/ },
  ],
  ['a 500 that will never pass', 'local', said('tools param requires --jinja flag', 500), { fault: 'rejected' }],
  ['control characters', 'kimi', said('a\x1b[2J\r\nb'), { message: /\(400: a \[2J b\)/ }],
  [
    'a rate limit that mentions length',
    'openai',
    said('Rate limit: maximum context length per min', 429),
    { fault: 'transient' },
  ],
  ['too many bytes', 'anthropic', said('Request exceeds the maximum size', 413), { fault: 'overflow' }],
  ['overflow', 'xai', said("This model's maximum prompt length is 131072"), { fault: 'overflow' }],
  ['overflow', 'glm', error(400, { code: '1261', message: '' }), { fault: 'overflow' }],
  ['overflow', 'minimax', said('invalid params, context window exceeds limit'), { fault: 'overflow' }],
  ['overflow', 'kimi', said('Your request exceeded model token limit: 262144'), { fault: 'overflow' }],
  ['overflow', 'qwen', said('Range of input length should be [1, 30720]'), { fault: 'overflow' }],
  [
    'overflow',
    'local',
    error(400, { type: 'exceed_context_size_error', message: 'try increasing it' }),
    { fault: 'overflow' },
  ],
  [
    'overflow',
    'local',
    error(400, 'The number of tokens to keep is greater than the context length'),
    { fault: 'overflow' },
  ],
  [
    'an error in the stream',
    'anthropic',
    streamed({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }),
    { fault: 'transient', message: /Overloaded/ },
  ],
  [
    'an error in the stream',
    'openrouter',
    streamed({ error: { code: 402, message: 'Add more' }, choices: [] }),
    { fault: 'quota' },
  ],
  [
    'an error in the stream',
    'openai',
    streamed({ type: 'error', code: 'insufficient_quota', message: 'No.' }),
    { fault: 'quota' },
  ],
  [
    'a failed response',
    'openai',
    streamed({ type: 'response.failed', response: { error: { code: 'context_length_exceeded' } } }),
    { fault: 'overflow' },
  ],
  [
    'a reply broken off',
    'deepseek',
    streamed({ choices: [{ finish_reason: 'insufficient_system_resource' }] }),
    { fault: 'transient' },
  ],
  [
    'an event that is not JSON',
    'kimi',
    { body: sse('{"choices":[{"del', '[DONE]') },
    { fault: 'transient', message: /could not be read/ },
  ],
  [
    'an event of the wrong shape',
    'kimi',
    streamed({ choices: [{ delta: { content: 7, tool_calls: 1 } }] }),
    { fault: 'transient', message: /could not be read/ },
  ],
  [
    'a malformed call',
    'gemini',
    streamed({ candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }),
    { fault: 'transient' },
  ],
  [
    'a blocked prompt',
    'gemini',
    streamed({ promptFeedback: { blockReason: 'SAFETY' } }),
    { fault: 'rejected', message: /SAFETY/ },
  ],
];

for (const [what, vendor, step, expected] of cases) {
  test(`${vendor}: explains ${what}`, async (t) => {
    const { endpoint } = await connect(t, { vendor }, [step]);
    await assert.rejects(send(endpoint), expected);
  });
}

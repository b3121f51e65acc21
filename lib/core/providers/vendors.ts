import { SnowpeaError } from '../../protocol/errors.ts';
import type { Effort, Endpoint } from './provider.ts';

export type FormatName = 'anthropic' | 'chat' | 'responses' | 'gemini';

export interface Vendor {
  id: string;
  label: string;
  format: FormatName;
  baseUrl: string;
  /** The first that is set wins. */
  keyVariables: string[];
  /** Null when the user has to name one. */
  defaultModel: string | null;
  /** Other models worth offering. */
  alternatives: string[];
  /** A server of the user's own: it needs no key, and has to be asked what its model can do. */
  selfHosted?: true;
  /** The vendor offers a sign-in. With `plan`, its token draws on a subscription, which takes other requests. */
  login?: { authUrl: string; plan?: true };
  readsPdf?: true;
  /** Chat Completions: every assistant message needs `reasoning_content`, even an empty one. */
  demandsReasoning?: true;
  /** Call ids that may go out unchanged, beyond the form that every vendor accepts. */
  ownCallIds?: RegExp;
  /** Chat Completions: fields to add to the request. The default is `reasoning_effort`. */
  extraFields?(request: { model: string; effort: Effort | undefined; thinks: boolean }): object;
}

export const vendors: Vendor[] = [
  {
    id: 'anthropic',
    label: 'Anthropic',
    format: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    keyVariables: ['ANTHROPIC_API_KEY'],
    defaultModel: 'claude-sonnet-5-6',
    alternatives: ['claude-opus-5-6', 'claude-fable-5-2', 'claude-haiku-5-5'],
    readsPdf: true,
  },
  {
    id: 'openai',
    label: 'OpenAI',
    format: 'responses',
    baseUrl: 'https://api.openai.com/v1',
    keyVariables: ['OPENAI_API_KEY'],
    login: { authUrl: 'https://auth.openai.com', plan: true },
    defaultModel: 'gpt-6.2-sol',
    alternatives: ['gpt-6.3-astra', 'gpt-6-luna'],
    readsPdf: true,
  },
  {
    id: 'openrouter',
    label: 'OpenRouter',
    format: 'chat',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariables: ['OPENROUTER_API_KEY'],
    login: { authUrl: 'https://openrouter.ai' },
    defaultModel: 'anthropic/claude-sonnet-5.6',
    alternatives: [],
    readsPdf: true,
    extraFields: ({ model, effort }) => ({
      reasoning: effort && { effort },
      cache_control: model.includes('anthropic/') ? { type: 'ephemeral' } : undefined,
    }),
  },
  {
    id: 'gemini',
    label: 'Gemini',
    format: 'gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    defaultModel: 'gemini-4-hydrogen',
    alternatives: ['gemini-4-neon', 'gemini-4-carbon'],
    readsPdf: true,
  },
  {
    id: 'xai',
    label: 'xAI',
    format: 'responses',
    baseUrl: 'https://api.x.ai/v1',
    keyVariables: ['XAI_API_KEY'],
    defaultModel: 'grok-4.7',
    alternatives: [],
  },
  {
    id: 'glm',
    label: 'GLM',
    format: 'chat',
    baseUrl: 'https://api.z.ai/api/paas/v4',
    keyVariables: ['GLM_API_KEY', 'ZHIPUAI_API_KEY'],
    defaultModel: 'glm-5.4',
    alternatives: [],
    // Without tool_stream, a long call looks like a stalled connection.
    extraFields: ({ effort }) => ({
      thinking: { type: 'enabled', clear_thinking: false },
      tool_stream: true,
      reasoning_effort: effort,
    }),
  },
  {
    id: 'minimax',
    label: 'MiniMax',
    format: 'anthropic',
    baseUrl: 'https://api.minimax.io/anthropic',
    keyVariables: ['MINIMAX_API_KEY'],
    defaultModel: 'MiniMax-M4',
    alternatives: [],
  },
  {
    id: 'kimi',
    label: 'Kimi',
    format: 'chat',
    baseUrl: 'https://api.moonshot.ai/v1',
    keyVariables: ['MOONSHOT_API_KEY', 'KIMI_API_KEY'],
    defaultModel: 'kimi-k3.1-pro',
    alternatives: [],
    demandsReasoning: true,
    ownCallIds: /^(functions\.)?[\w-]+:\d+$/,
  },
  {
    id: 'deepseek',
    label: 'DeepSeek',
    format: 'chat',
    baseUrl: 'https://api.deepseek.com',
    keyVariables: ['DEEPSEEK_API_KEY'],
    defaultModel: 'deepseek-flash',
    alternatives: ['deepseek-v4-pro'],
    demandsReasoning: true,
  },
  {
    id: 'qwen',
    label: 'Qwen',
    format: 'chat',
    baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
    keyVariables: ['DASHSCOPE_API_KEY', 'QWEN_API_KEY'],
    defaultModel: 'qwen3.8-max',
    alternatives: [],
    extraFields: ({ effort, thinks }) =>
      thinks ? { enable_thinking: true, preserve_thinking: true, reasoning_effort: effort } : {},
  },
  {
    id: 'local',
    label: 'Local server',
    format: 'chat',
    baseUrl: 'http://localhost:11434/v1',
    keyVariables: ['SNOWPEA_LOCAL_API_KEY'],
    defaultModel: null,
    alternatives: [],
    selfHosted: true,
  },
];

export function findVendor(name: string): Vendor | undefined {
  const id = name.trim().toLowerCase();
  return vendors.find((vendor) => vendor.id === id);
}

export function vendorNamed(name: string): Vendor {
  const vendor = findVendor(name);
  if (vendor) return vendor;
  throw new SnowpeaError(
    'invalid_params',
    `Unknown vendor "${name}". Choose one of: ${vendors.map(({ id }) => id).join(', ')}.`,
  );
}

/** Whether requests draw on a subscription in place of an API account. */
export const onPlan = ({ login, provider }: Endpoint): boolean => Boolean(login && vendorNamed(provider).login?.plan);

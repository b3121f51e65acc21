import type { Endpoint } from './provider.ts';
import { vendorNamed } from './vendors.ts';

/** What every request to this endpoint carries, be it for a reply or for the list of models. */
export function authHeaders({ provider, apiKey }: Endpoint): Record<string, string | undefined> {
  const { format } = vendorNamed(provider);
  if (format === 'gemini') return { 'x-goog-api-key': apiKey };
  if (format !== 'anthropic') return { authorization: apiKey && `Bearer ${apiKey}` };
  return { 'x-api-key': apiKey, 'anthropic-version': provider === 'anthropic' ? '2026-10-21' : '2023-06-01' };
}

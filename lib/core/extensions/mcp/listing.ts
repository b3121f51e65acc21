import type { Client, RequestOptions } from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { clip } from '../../tools/bounds.ts';
import { usableSchema } from './input-schema.ts';
import { type Offer, offeredPrompt } from './offer.ts';

const MAX_PAGES = 100;
const MAX_DESCRIPTION_CHARS = 4000;

const items = z._default(z.array(z.unknown()), []);
const page = z.looseObject({ tools: items, prompts: items, nextCursor: z.catch(z.string(), '') });
const listedTool = z.object({
  name: z.string().check(z.minLength(1)),
  description: z.catch(z.string(), ''),
  inputSchema: z.optional(z.unknown()),
  annotations: z.catch(z.object({ readOnlyHint: z.boolean() }), { readOnlyHint: false }),
});

export async function readOffer(client: Client, options: RequestOptions): Promise<Offer> {
  const [tools, prompts] = await Promise.all([
    listAll(client, 'tools', options),
    // Some servers announce prompts and cannot list them; their tools still work.
    listAll(client, 'prompts', options).catch(() => []),
  ]);
  const offer: Offer = {
    format: 1,
    tools: [],
    prompts: prompts.flatMap((prompt) => offeredPrompt.safeParse(prompt).data ?? []),
    omitted: [],
  };
  const named = tools.flatMap((tool) => listedTool.safeParse(tool).data ?? []);
  for (const [name, tool] of new Map(named.map((tool) => [tool.name, tool]))) {
    const inputSchema = usableSchema(tool.inputSchema);
    const description = clip(tool.description, MAX_DESCRIPTION_CHARS);
    if (typeof inputSchema === 'string') offer.omitted.push({ name, reason: inputSchema });
    else offer.tools.push({ name, description, inputSchema, readOnly: tool.annotations.readOnlyHint });
  }
  return offer;
}

/** The client's own `listTools` refuses the whole list over one odd schema. */
async function listAll(client: Client, kind: 'tools' | 'prompts', options: RequestOptions): Promise<unknown[]> {
  if (!client.getServerCapabilities()?.[kind]) return [];
  const pages: unknown[][] = [];
  for (let cursor = ''; pages.length === 0 || cursor; ) {
    if (pages.length === MAX_PAGES) throw new Error(`its list of ${kind} has over ${MAX_PAGES} pages`);
    const result = await client.request({ method: `${kind}/list`, params: cursor ? { cursor } : {} }, page, options);
    pages.push(result[kind]);
    cursor = result.nextCursor;
  }
  return pages.flat();
}

import * as z from 'zod/mini';

const offeredTool = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
  readOnly: z.boolean(),
});
export type OfferedTool = z.infer<typeof offeredTool>;

export const offeredPrompt = z.object({
  name: z.string(),
  description: z.catch(z.string(), ''),
  arguments: z.catch(z.array(z.object({ name: z.string(), required: z.catch(z.boolean(), false) })), []),
});
export type OfferedPrompt = z.infer<typeof offeredPrompt>;

/** What a server listed when it last ran. It is kept on disk, so that the server need not run to be offered. */
export const offerSchema = z.object({
  format: z.literal(1),
  tools: z.array(offeredTool),
  prompts: z.array(offeredPrompt),
  /** The tools that no model could be given, and why. */
  omitted: z.array(z.object({ name: z.string(), reason: z.string() })),
});
export type Offer = z.infer<typeof offerSchema>;

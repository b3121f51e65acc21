import * as z from 'zod/mini';
import { JsonDocument } from '../../store/document.ts';

export const SERVER_FILE = '.mcp.json';

/** Entries are checked one by one, so that a broken one does not take the others with it. */
const serverFile = z.looseObject({ mcpServers: z.optional(z.record(z.string(), z.unknown())) });
export type ServerFile = z.infer<typeof serverFile>;

const documents = new Map<string, JsonDocument<ServerFile, ServerFile>>();

export function serverDocument(path: string): JsonDocument<ServerFile, ServerFile> {
  const document = documents.get(path) ?? new JsonDocument(path, serverFile);
  documents.set(path, document);
  return document;
}

/** Plugins often leave out the `mcpServers` around their entries. */
export function entriesOf(file: ServerFile): Record<string, unknown> {
  const isEntry = (value: unknown): boolean => ['command', 'url'].some((key) => key in Object(value));
  return file.mcpServers ?? (Object.values(file).some(isEntry) ? file : {});
}

import { join } from 'node:path';
import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import * as z from 'zod/mini';
import { JsonDocument } from '../../store/document.ts';

/** A sign-in to one server, in the MCP client's own shapes. */
export interface Grant {
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  discovery?: OAuthDiscoveryState;
  tokens?: StoredOAuthTokens;
}

const credentialsFile = z.looseObject({
  format: z.optional(z.literal(1)),
  /** By URL, so that a token never follows a name to another server. */
  servers: z._default(z.record(z.string(), z.looseObject({ redirectUrl: z.string() })), {}),
});
type Credentials = JsonDocument<z.output<typeof credentialsFile>, z.input<typeof credentialsFile>>;

const documents = new Map<string, Credentials>();

function credentials(home: string): Credentials {
  const document = documents.get(home) ?? new JsonDocument(join(home, 'mcp-credentials.json'), credentialsFile);
  documents.set(home, document);
  return document;
}

export const grantFor = (home: string, url: string): Grant | undefined => credentials(home).read().servers[url];

/** Without a grant, forgets the sign-in. */
export function saveGrant(home: string, url: string, grant?: Grant): Promise<void> {
  return credentials(home).update((stored) => {
    stored.format = 1;
    stored.servers ??= {};
    if (grant) stored.servers[url] = { ...grant };
    else delete stored.servers[url];
  });
}

export const secretsOf = ({ tokens, client }: Grant): string[] =>
  [tokens?.access_token, tokens?.refresh_token, client?.client_secret].filter((text) => typeof text === 'string');

export function storedTokens(home: string): string[] {
  try {
    return Object.values(credentials(home).read().servers).flatMap(secretsOf);
  } catch {
    // A broken file is reported by the servers that need it, and must not stop a session.
    return [];
  }
}

import { join } from 'node:path';
import type { Claim } from '../../settings/trust.ts';
import { scriptDigests } from '../project-scripts.ts';
import { type Entry, parseEntry, targetOf, VARIABLE } from './entry.ts';
import { entriesOf, SERVER_FILE, serverDocument } from './server-file.ts';

export function serverClaims(workdir: string, home: string): Claim[] {
  try {
    const entries = workdir === home ? {} : entriesOf(serverDocument(join(workdir, SERVER_FILE)).read());
    return Object.entries(entries).flatMap(([name, raw]) => {
      const entry = parseEntry(raw);
      return typeof entry === 'string' ? [] : serverClaim(name, entry, workdir);
    });
  } catch {
    return [];
  }
}

/** Being switched on or off is not content: it neither earns trust nor loses it. */
export function serverClaim(name: string, entry: Entry, workdir: string): Claim {
  const { disabled, ...content } = entry;
  return {
    file: SERVER_FILE,
    path: [name],
    // Read only for a project that has been trusted before, or is being trusted now.
    get value() {
      return { ...content, scripts: scriptDigests(entry, workdir) };
    },
    line: describe(name, entry),
    dormant: disabled,
  };
}

function describe(name: string, entry: Entry): string {
  const { type, command, args, url, cwd = '', env, headers } = entry;
  const texts = [command, ...args, url, cwd, ...Object.values(env), ...Object.values(headers)];
  const pulled = new Set(texts.flatMap((text) => [...text.matchAll(VARIABLE)].map(([, variable]) => `$${variable}`)));
  const clause = (label: string, items: Iterable<string>): string => {
    const listed = [...items].join(', ');
    return listed && `; ${label} ${listed}`;
  };
  return [
    `MCP server ${name} ${type === 'stdio' ? 'runs' : 'contacts'} ${targetOf(entry)}`,
    clause('in', [cwd]),
    clause('sets', Object.keys(env)),
    clause('sends headers', Object.keys(headers)),
    clause('takes from your environment', pulled),
  ].join('');
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Shorter values, such as `x` for a local server, are no secret and occur in any text. */
const SHORTEST_KEY = 8;
const FILES_WITH_KEYS = ['settings.json', 'credentials.json', 'mcp-credentials.json'];
const KEY_NAME = /(api_?key|token|secret)$/i;

function keysIn(path: string): string[] {
  const keys: string[] = [];
  try {
    JSON.parse(readFileSync(path, 'utf8').trim(), (name, value) => {
      if (typeof value === 'string' && KEY_NAME.test(name)) keys.push(value);
      return value;
    });
  } catch {
    // The daemon reports a broken file.
  }
  return keys;
}

/** Whether `text` holds a key from the environment or the home. It works without the daemon, as at exit. */
export function holdsKey(text: string, home: string): boolean {
  const inherited = Object.entries(process.env).flatMap(([name, value = '']) => (KEY_NAME.test(name) ? [value] : []));
  return [...inherited, ...FILES_WITH_KEYS.flatMap((file) => keysIn(join(home, file)))]
    .map((key) => key.trim())
    .some((key) => key.length >= SHORTEST_KEY && text.includes(key));
}

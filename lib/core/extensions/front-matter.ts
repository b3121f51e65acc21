import { loadYaml } from '../libraries.cjs';

const MAX_FRONT_MATTER_CHARS = 64 * 1024;
const MAX_DEPTH = 8;
const FENCE = /^(?:---|\.\.\.)[ \t]*$/m;
const FIELD = /^["']?([^\s#:"'-][^:"']*)(?:["'][ \t]*)?:(.*)$/s;
const FLAGS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };

/**
 * The fields above a Markdown file. People rarely write valid YAML there (`description: Use when: …`,
 * `argument-hint: [a] [b]`), so each field is read by itself, as the type it should have, and only when asked for.
 */
export class FrontMatter {
  readonly body: string;
  private readonly fields = new Map<string, string>();

  constructor(source: string) {
    const text = source.replace(/\r\n?/g, '\n').trimStart();
    const opening = /^---[ \t]*\n/.exec(text)?.[0];
    if (!opening) {
      this.body = text.trimEnd();
      return;
    }
    const rest = text.slice(opening.length);
    const closing = FENCE.exec(rest);
    if (!closing) throw new Error('its front matter has no closing ---');
    if (closing.index > MAX_FRONT_MATTER_CHARS) throw new Error('its front matter is over 64 KB');
    this.body = rest.slice(closing.index + closing[0].length).trim();
    const head = rest.slice(0, closing.index);
    const indent = /^( *)[^\s#]/m.exec(head)?.[1] ?? '';
    let key: string | undefined;
    for (const written of head.split('\n')) {
      const line = written.startsWith(indent) ? written.slice(indent.length) : written;
      const [, name, value = ''] = FIELD.exec(line) ?? [];
      if (name) {
        key = spelling(name);
        this.fields.set(key, value.trim());
      } else if (key && !line.startsWith('#')) this.fields.set(key, `${this.fields.get(key)}\n${line}`);
    }
  }

  /** On one line. */
  text(key: string): string | undefined {
    const written = this.written(key);
    if (!written) return undefined;
    const quoted = /^"([^"\\]*)"$|^'([^']*)'$/.exec(written);
    const value = quoted ? (quoted[1] ?? quoted[2]) : /^["'|>]/.test(written) ? this.yaml(key) : written;
    return (typeof value === 'string' ? value : written).replace(/\s+/g, ' ').trim() || undefined;
  }

  /** A YAML list, or items parted by commas or spaces; parentheses hold an item together. */
  list(key: string): string[] | undefined {
    const written = this.written(key);
    if (!written) return undefined;
    if (/^[&*]\w|[[,]\s*\*\w/.test(written)) throw new Error(`${key} uses a YAML alias; write the list out`);
    const parsed = /^[[-].*\\/s.test(written) ? this.yaml(key) : undefined;
    if (Array.isArray(parsed)) return parsed.map(String);
    const items = /^[[-]/.test(written)
      ? written.replace(/^\[|\]$|^[ \t]*- |(?<=\s)#.*$/gm, ' ')
      : this.text(key)?.replace(/ #.*/, '');
    return items?.match(/[^\s,"'()]+(?:\((?:[^()]|\([^()]*\))*\))?/g) ?? [];
  }

  flag(key: string): boolean | undefined {
    const word = this.text(key)?.replace(/ #.*/, '').toLowerCase();
    if (word === undefined || Object.hasOwn(FLAGS, word)) return word === undefined ? undefined : FLAGS[word];
    throw new Error(`${key} must be true or false`);
  }

  private written(key: string): string | undefined {
    return this.fields.get(spelling(key))?.trim();
  }

  /** Undefined for what only begins like YAML, such as `"Fast" reviews`. */
  private yaml(key: string): unknown {
    const { load, FAILSAFE_SCHEMA: schema } = loadYaml();
    const source = `value: ${this.fields.get(spelling(key))?.replace(/\n\t*/g, '\n ')}`;
    try {
      return (load(source, { schema, maxAliases: 0, maxDepth: MAX_DEPTH }) as { value: unknown }).value;
    } catch {
      return undefined;
    }
  }
}

/** `allowed-tools`, `allowed_tools` and `allowedTools` are one field. */
const spelling = (key: string): string => key.toLowerCase().replace(/[-_\s]/g, '');

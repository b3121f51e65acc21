import { mkdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { ParseError } from 'jsonc-parser';
import { LowSync } from 'lowdb';
import type * as z from 'zod/mini';
import { SnowpeaError, systemCode } from '../../protocol/errors.ts';
import { describeProblem } from '../../protocol/schema-issue.ts';
import { loadJsonTree } from '../libraries.cjs';

const MAX_DOCUMENT_BYTES = 8 * 1024 * 1024;

/** Replaces a private file whole: a crash leaves either the old content or the new. */
export async function atomicWriter(): Promise<(path: string, text: string) => void> {
  const { writeFileSync } = await import('atomically');
  return (path, text) => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, text, { mode: 0o600 });
  };
}

/** A small JSON file that people may also edit by hand. One that is broken is reported, never overwritten. */
export class JsonDocument<Value, Stored extends object> {
  readonly path: string;
  private readonly schema: z.ZodMiniType<Value, Stored>;
  private cached: { stamp: string; value: Value } | undefined;

  constructor(path: string, schema: z.ZodMiniType<Value, Stored>) {
    this.path = path;
    this.schema = schema;
  }

  /** With defaults filled in. Costs one `stat` while the file is unchanged, and never lags behind an edit. */
  read(): Value {
    const stats = this.stat();
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    if (this.cached?.stamp !== stamp) this.cached = { stamp, value: this.load().value };
    return this.cached.value;
  }

  /** Changes the file as it is on disk now, so unknown keys survive and defaults are not written out. */
  async update(change: (stored: Stored) => void): Promise<void> {
    const write = await atomicWriter();
    const adapter = {
      read: (): Stored => this.load().stored,
      write: (stored: Stored): void => write(this.path, `${JSON.stringify(stored, null, 2)}\n`),
    };
    const database = new LowSync(adapter, {} as Stored);
    database.read();
    try {
      database.update(change);
    } catch (error) {
      throw systemCode(error) && !(error instanceof SnowpeaError) ? this.unusable('write', error) : error;
    } finally {
      this.cached = undefined;
    }
  }

  private stat(): Stats | undefined {
    try {
      return statSync(this.path, { throwIfNoEntry: false });
    } catch (error) {
      if (systemCode(error) === 'ENOTDIR') return undefined;
      throw this.unusable('read', error);
    }
  }

  private readText(): string {
    const stats = this.stat();
    if (!stats) return '';
    if (!stats.isFile() || stats.size > MAX_DOCUMENT_BYTES) {
      throw new SnowpeaError('invalid_config', `${this.path} must be a regular file of at most 8 MB. Move it away.`);
    }
    try {
      return new TextDecoder().decode(readFileSync(this.path));
    } catch (error) {
      throw this.unusable('read', error);
    }
  }

  private load(): { stored: Stored; value: Value } {
    const text = this.readText();
    const stored = text.trim() ? this.parse(text) : ({} as Stored);
    const checked = this.schema.safeParse(stored);
    if (checked.success) return { stored, value: checked.data };
    const { path, message } = describeProblem(checked.error.issues);
    const { parseTree, findNodeAtLocation } = loadJsonTree();
    const tree = parseTree(text);
    const node = tree && findNodeAtLocation(tree, path as (string | number)[]);
    throw this.broken(text, node?.offset ?? 0, message);
  }

  private parse(text: string): Stored {
    try {
      return JSON.parse(text);
    } catch {
      // JSON.parse gives no line, and its message quotes the text, which may hold a key.
      const { parseTree, printParseErrorCode } = loadJsonTree();
      const errors: ParseError[] = [];
      parseTree(text, errors, { disallowComments: true });
      const [first] = errors;
      const cause = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'unreadable';
      const rule = 'the file must be UTF-8 JSON without comments or trailing commas';
      throw this.broken(text, first?.offset ?? 0, `${cause.toLowerCase()}; ${rule}`);
    }
  }

  private broken(text: string, offset: number, problem: string): SnowpeaError {
    const line = text.slice(0, offset).split('\n').length;
    return new SnowpeaError('invalid_config', `${this.path}, line ${line}: ${problem}. Fix it and try again.`);
  }

  private unusable(action: string, error: unknown): SnowpeaError {
    const next = 'Check its permissions and the free disk space.';
    return new SnowpeaError('invalid_config', `Cannot ${action} ${this.path} (${systemCode(error)}). ${next}`);
  }
}

import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { storableLine } from '../../protocol/mcp-actions.ts';
import { cleanInput, type Draft } from './draft.ts';
import { holdsKey } from './known-keys.ts';

const FORMAT_VERSION = 1;
const KEPT_ENTRIES = 500;
/** Longer prompts can be recalled until the interface closes, but are not written down. */
const LONGEST_SAVED = 200_000;

const record = (text: string): string => `${JSON.stringify({ v: FORMAT_VERSION, text })}\n`;

function parseRecord(line: string): string[] {
  try {
    const { text } = JSON.parse(line);
    return typeof text === 'string' ? [cleanInput(text)] : [];
  } catch {
    return [];
  }
}

function readContent(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

const entriesOf = (content: string): string[] => content.trim().split('\n').flatMap(parseRecord);

/** Earlier prompts, shared through a file by every interface of one home. */
export class History {
  private readonly path: string;
  private loaded: string[] | undefined;
  /** While browsing: the entry on show, and the drafts as the user left them, the unsent one included. */
  private browsing: { index: number; drafts: Map<number, string> } | undefined;

  constructor(home: string) {
    this.path = join(home, 'tui-history.jsonl');
  }

  /** The draft that browsing has put aside. */
  get setAside(): string {
    return this.browsing && this.browsing.index < this.entries.length
      ? (this.browsing.drafts.get(this.entries.length) ?? '')
      : '';
  }

  /** Shows the next older or newer entry in `draft`; false when there is none. */
  step(draft: Draft, direction: 1 | -1): boolean {
    const { entries } = this;
    const { index, drafts } = this.browsing ?? { index: entries.length, drafts: new Map<number, string>() };
    const next = index + direction;
    if (next < 0 || next > entries.length) return false;
    drafts.set(index, draft.fullText);
    draft.recall(drafts.get(next) ?? entries[next] ?? '');
    this.browsing = { index: next, drafts };
    return true;
  }

  add(text: string): void {
    this.browsing = undefined;
    if (!text.trim() || text === this.entries.at(-1)) return;
    if (this.entries.push(text) > KEPT_ENTRIES) this.entries.shift();
    try {
      const secret = storableLine(text) !== text || holdsKey(text, dirname(this.path));
      if (text.length <= LONGEST_SAVED && !secret) this.save(text);
    } catch {
      // A home that cannot be written must not keep a prompt from being sent.
    }
  }

  /** Read once, so that ↑ brings back this window's prompts rather than another's. */
  private get entries(): string[] {
    this.loaded ??= entriesOf(readContent(this.path)).slice(-KEPT_ENTRIES);
    return this.loaded;
  }

  private save(text: string): void {
    const content = readContent(this.path);
    const saved = entriesOf(content);
    if (saved.at(-1) === text) return;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    if (saved.length < KEPT_ENTRIES) {
      const afterTornRecord = content && !content.endsWith('\n') ? '\n' : '';
      appendFileSync(this.path, afterTornRecord + record(text), { mode: 0o600 });
      return;
    }
    const temporary = `${this.path}.${process.pid}`;
    writeFileSync(temporary, [...saved, text].slice(-KEPT_ENTRIES).map(record).join(''), { mode: 0o600 });
    renameSync(temporary, this.path);
  }
}

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionSummary } from '../../protocol/sessions.ts';
import { atomicWriter } from '../store/document.ts';
import { appendRecord, readRecords } from '../store/jsonl.ts';
import { SessionState } from './session-state.ts';

const SESSION_ID = /^s-[0-9a-z]+$/;
const INDEX_FORMAT = 1;
/** The folders of the home in which a session has a folder of its own. The log goes last, so a delete can be redone. */
const AREAS = ['attachments', 'audio', 'tmp', 'sessions'] as const;

/** The saved sessions. Listing reads an index of summaries, which is rebuilt from the logs wherever it has gaps. */
export class SessionArchive {
  private readonly home: string;
  private readonly root: string;
  private readonly indexPath: string;
  private readonly summaries = new Map<string, SessionSummary>();
  private loading: Promise<void> | undefined;

  constructor(home: string) {
    this.home = home;
    this.root = join(home, 'sessions');
    this.indexPath = join(this.root, 'index.jsonl');
  }

  folderOf(id: string, area: (typeof AREAS)[number] = 'sessions'): string {
    return join(this.home, area, id);
  }

  /** The logs of a session's agents lie in its folder, so they are deleted with it and never listed. */
  logOf(id: string, descendantId?: string): string {
    return join(this.root, id, descendantId ? join('agents', `${descendantId}.jsonl`) : 'events.jsonl');
  }

  has(id: string, descendantId?: string): boolean {
    return SESSION_ID.test(id) && SESSION_ID.test(descendantId ?? id) && existsSync(this.logOf(id, descendantId));
  }

  update(summary: SessionSummary): void {
    this.summaries.set(summary.sessionId, summary);
    try {
      appendRecord(this.indexPath, { format: INDEX_FORMAT, summary });
    } catch {
      // The log is the record; its own write reports a full disk.
    }
  }

  async list(): Promise<SessionSummary[]> {
    this.loading ??= this.load().catch((error) => {
      this.loading = undefined;
      throw error;
    });
    await this.loading;
    return [...this.summaries.values()];
  }

  /** `isLive` is asked at the last moment, so a session that has just been resumed survives. Returns those deleted. */
  async delete(ids: string[], isLive: (id: string) => boolean): Promise<string[]> {
    await this.list();
    const deleted = ids.filter((id) => this.has(id) && !isLive(id));
    for (const id of deleted) {
      for (const area of AREAS) rmSync(this.folderOf(id, area), { recursive: true, force: true });
      this.summaries.delete(id);
    }
    // The index holds their last prompts.
    if (deleted.length > 0) await this.rewriteIndex();
    return deleted;
  }

  private async load(): Promise<void> {
    if (!existsSync(this.root)) return;
    const indexed = new Map<string, SessionSummary>();
    let records = 0;
    if (existsSync(this.indexPath)) {
      await readRecords(this.indexPath, (record) => {
        const summary = record.summary as SessionSummary | undefined;
        if (record.format === INDEX_FORMAT && summary) indexed.set(summary.sessionId, summary);
        records++;
      });
    }
    let rebuilt = false;
    for (const id of readdirSync(this.root)) {
      if (this.summaries.has(id)) continue;
      const summary = indexed.get(id) ?? (await this.summarise(id));
      if (!summary) continue;
      rebuilt ||= !indexed.has(id);
      if (!this.summaries.has(id)) this.summaries.set(id, summary);
    }
    if (rebuilt || records > this.summaries.size + 1000) await this.rewriteIndex().catch(() => {});
  }

  private async summarise(id: string): Promise<SessionSummary | undefined> {
    // One log that cannot be read must not hide the others; resuming it names the cause.
    const state = this.has(id) ? await SessionState.load(id, this.logOf(id)).catch(() => undefined) : undefined;
    return state?.summary();
  }

  private async rewriteIndex(): Promise<void> {
    const write = await atomicWriter();
    const lines = [...this.summaries.values()].map(
      (summary) => `${JSON.stringify({ format: INDEX_FORMAT, summary })}\n`,
    );
    write(this.indexPath, lines.join(''));
  }
}

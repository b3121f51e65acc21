import { hardWrap } from '../../render/wrap.ts';
import { memo } from '../views/memo.ts';
import type { Block, Detail } from './blocks.ts';
import { reasoningCard, reasoningTail } from './reasoning.ts';
import { Reply, replyBlock } from './reply.ts';
import { ToolCalls } from './tool-calls.ts';

const KEPT_DETAILS = 30;

const waitingRows = memo((pending: (Block | Reply)[], _count: number, width: number): string[] =>
  pending.flatMap((block) => (block instanceof Reply ? [] : block(width))).flatMap((line) => hardWrap(line, width)),
);

/** The conversation as it is shown. Finished lines are handed out once; the rest is drawn again as it changes. */
export class Transcript {
  readonly calls = new ToolCalls();
  /** The newest last. */
  readonly details: Detail[] = [];
  lastReply = '';
  private reply: Reply | undefined;
  private reasoning = '';
  /** Not handed out yet. What arrives during a reply waits behind it, so that the reply stays in one piece. */
  private pending: (Block | Reply)[] = [];
  private kept: { block: Block; rows: number }[] = [];
  private keptRows = 0;
  private rowsToKeep = 0;
  private replyRows = 0;

  add(block: Block): void {
    this.endReasoning();
    this.endRun();
    this.pending.push(block);
  }

  addCard({ block, detail }: { block: Block; detail: Detail }): void {
    this.add(block);
    this.addDetail(detail);
  }

  addDetail(detail: Detail): void {
    if (this.details.push(detail) > KEPT_DETAILS) this.details.shift();
  }

  think(text: string): void {
    this.reasoning += text;
  }

  say(text: string): void {
    if (!this.reply) {
      this.endReasoning();
      this.reply = new Reply();
    }
    // Some models send a blank line before their calls, which should not break a run of them.
    if (text.trim() && !this.pending.includes(this.reply)) {
      this.endRun();
      this.pending.push(this.reply);
    }
    this.reply.append(text);
  }

  /** `whole` is the reply as it was stored; a replayed one has had no deltas. */
  endReply(whole = ''): void {
    this.endReasoning();
    const streamed = this.reply?.text ?? '';
    if (whole.length > streamed.length && whole.startsWith(streamed)) this.say(whole.slice(streamed.length));
    if (!this.reply) return;
    if (this.reply.text.trim()) this.lastReply = whole || this.reply.text;
    this.reply.ended = true;
    this.reply = undefined;
  }

  /** Ends the reply that is being streamed, and tells whether any of it was shown. */
  abandonReply(): boolean {
    const shown = Boolean(this.reply?.text.trim());
    this.reasoning = '';
    this.endReply();
    return shown;
  }

  /** Nothing is under way any more. */
  settle(): void {
    this.endReply();
    this.endRun();
    this.calls.running.clear();
  }

  /** Takes in what has streamed since the last timed frame. */
  catchUp(): void {
    this.reply?.parse();
  }

  takeFinished(width: number): string[] {
    const lines: string[] = [];
    let taken = 0;
    for (const next of this.pending) {
      const isReply = next instanceof Reply;
      const fresh = isReply ? next.takeFinished(width) : next(width);
      for (const line of fresh) lines.push(line);
      this.replyRows += fresh.length;
      if (isReply && !next.ended) break;
      this.keep(isReply ? replyBlock(next.text) : next, this.replyRows);
      this.replyRows = 0;
      taken++;
    }
    if (taken > 0) this.pending = this.pending.slice(taken);
    return lines;
  }

  /** Call after `takeFinished`. */
  unfinished(width: number, maxRows: number): string[] {
    if (maxRows <= 0) return [];
    const [head] = this.pending;
    const rows = head instanceof Reply ? head.tail(maxRows) : [];
    const waiting = this.pending.length > 1 ? waitingRows(this.pending, this.pending.length, width) : [];
    return rows.concat(waiting, this.calls.rows(width), reasoningTail(this.reasoning, width)).slice(-maxRows);
  }

  /** From now on, remembers enough finished blocks to hand out the last `rows` lines again. */
  keepForRewind(rows: number): void {
    this.rowsToKeep = rows;
  }

  /** Makes what was remembered pending again, for another width. */
  rewind(): void {
    for (const next of this.pending) if (next instanceof Reply) next.rewind();
    this.pending = [...this.kept.map(({ block }) => block), ...this.pending];
    this.kept = [];
    this.keptRows = 0;
    this.replyRows = 0;
  }

  endReasoning(): void {
    const text = this.reasoning;
    this.reasoning = '';
    if (text.trim()) this.addCard(reasoningCard(text));
  }

  private endRun(): void {
    const run = this.calls.takeRun();
    if (run) this.pending.push(run);
  }

  private keep(block: Block, rows: number): void {
    this.kept.push({ block, rows });
    this.keptRows += rows;
    while (this.kept[0] && this.keptRows - this.kept[0].rows >= this.rowsToKeep) {
      this.keptRows -= this.kept.shift()?.rows ?? 0;
    }
  }
}

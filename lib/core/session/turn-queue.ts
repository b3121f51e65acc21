import type { AttachedFile } from '../../protocol/attachments.ts';
import { describeFailure, SnowpeaError } from '../../protocol/errors.ts';
import type { SessionEvent, TurnEnd } from '../../protocol/events.ts';
import { newId } from '../store/ids.ts';
import type { EventLog } from './event-log.ts';

export interface Work {
  prompt: string;
  command?: string;
  attachments?: AttachedFile[];
  /** Runs just before the turn is recorded, so that its keys are masked in the prompt too. */
  prepare?(): void;
  run(signal: AbortSignal): Promise<TurnEnd>;
}

interface Turn extends Work {
  turnId: string;
  controller: AbortController;
}

type StopReason = 'interrupted' | 'timeout';

const MAX_QUEUED = 100;

/** Runs a session's turns one at a time, first in, first out. Every turn ends with exactly one `turn.done`. */
export class TurnQueue {
  private waiting: Turn[] = [];
  private current: Turn | undefined;
  private readonly running = new Map<Turn, Promise<void>>();
  private readonly log: EventLog;
  private readonly onTurnEdge: () => void;

  constructor(log: EventLog, onTurnEdge: () => void) {
    this.log = log;
    this.onTurnEdge = onTurnEdge;
  }

  get busy(): boolean {
    return this.running.size > 0;
  }

  /** `atOnce` work runs beside the current turn instead of waiting for it. */
  submit(work: Work, atOnce = false): string {
    const turn = { ...work, turnId: newId('t'), controller: new AbortController() };
    if (atOnce && this.current) this.start(turn);
    else if (this.current) this.enqueue(turn);
    else this.startAsCurrent(turn);
    return turn.turnId;
  }

  /** Ends running turns and drops waiting ones: all of them, or just `turnIds`. */
  async stop(reason: StopReason, turnIds?: Set<string>): Promise<void> {
    const chosen = ({ turnId }: Turn): boolean => turnIds?.has(turnId) ?? true;
    for (const turn of this.waiting.filter(chosen)) {
      this.waiting = this.waiting.filter((other) => other !== turn);
      this.log.broadcast('turn.dequeued', { turnId: turn.turnId, reason: 'dropped', queued: this.waiting.length });
      this.log.recordOrBroadcast('turn.done', { turnId: turn.turnId, reason });
    }
    const stopping = [...this.running].filter(([turn]) => chosen(turn));
    for (const [turn] of stopping) turn.controller.abort(reason);
    await Promise.all(stopping.map(([, done]) => done));
  }

  /** What a client that joins now needs beyond the `stored` events. */
  restate(stored: SessionEvent[]): SessionEvent[] {
    const { log, current, waiting } = this;
    const queued = waiting.length;
    const events = [...stored];
    if (current && !stored.some(({ kind, payload }) => kind === 'turn.started' && payload.turnId === current.turnId)) {
      const { turnId, prompt, command, attachments } = current;
      events.unshift(log.restate('turn.started', { turnId, prompt, queued, command, attachments }));
    }
    for (const [index, { turnId, prompt }] of waiting.entries()) {
      events.push(log.restate('turn.queued', { turnId, position: index + 1, queued, prompt }));
    }
    const text = log.unfinishedReply();
    return text ? [...events, log.restate('message.delta', { text })] : events;
  }

  private enqueue(turn: Turn): void {
    if (this.waiting.length >= MAX_QUEUED) {
      throw new SnowpeaError('busy', `${MAX_QUEUED} prompts are already waiting. Let them run, or drop them with Esc.`);
    }
    const queued = this.waiting.push(turn);
    this.log.broadcast('turn.queued', { turnId: turn.turnId, position: queued, queued, prompt: turn.prompt });
  }

  private startAsCurrent(turn: Turn): void {
    this.current = turn;
    this.start(turn);
  }

  private start(turn: Turn): void {
    const done = this.run(turn).then((reason) => {
      this.running.delete(turn);
      this.log.recordOrBroadcast('turn.done', { turnId: turn.turnId, reason });
      if (this.current === turn) this.startNext();
      this.onTurnEdge();
    });
    this.running.set(turn, done);
    this.onTurnEdge();
  }

  private startNext(): void {
    this.current = undefined;
    const next = this.waiting.shift();
    if (!next) return;
    this.log.broadcast('turn.dequeued', { turnId: next.turnId, reason: 'started', queued: this.waiting.length });
    this.startAsCurrent(next);
  }

  private async run(turn: Turn): Promise<TurnEnd> {
    const { turnId, prompt, command, attachments } = turn;
    const { signal } = turn.controller;
    try {
      turn.prepare?.();
      this.log.record('turn.started', { turnId, prompt, queued: this.waiting.length, command, attachments });
      const reason = await turn.run(signal);
      return signal.aborted ? (signal.reason as StopReason) : reason;
    } catch (error) {
      if (signal.aborted) return signal.reason as StopReason;
      this.log.recordOrBroadcast('error', describeFailure(error));
      return 'error';
    }
  }
}

import { plural } from '../../protocol/plural.ts';
import { style } from '../../render/theme.ts';
import { truncate } from '../../render/width.ts';
import { agentsAtWork } from '../agents/agents-state.ts';
import { awaited, type SessionState, type Turn, type WaitingPrompt } from '../session/session-state.ts';
import type { UiState } from '../state.ts';
import { callArgument } from '../transcript/tool-calls.ts';
import { recordingRows } from '../voice/voice-state.ts';
import { between, duration, hanging, oneLine, tokens } from './format.ts';
import { memo } from './memo.ts';

export const SPINNER_MS = 160;
const SPINNER = '✢✳✶✻✽✻✶✳';
const VERB_MS = 4000;
const VERBS = ['Pondering', 'Noodling', 'Sprouting', 'Mulling', 'Tinkering', 'Simmering', 'Untangling', 'Musing'];
const QUEUE_ROWS = 5;
const REASON_ROWS = 3;

/** True while the work row animates. */
export const isSpinning = (session: SessionState): boolean => session.turns.length > 0 && !awaited(session);

function doing({ session, transcript, agents }: UiState, turn: Turn, now: number): string {
  const { retry } = session;
  if (retry) {
    const wait = retry.at > now ? ` in ${duration(retry.at - now + 999)}` : '';
    return `Retrying${wait}, attempt ${retry.attempt} of ${retry.maxAttempts}`;
  }
  const workflow = turn.command && turn.command !== '$' && `/${oneLine(turn.command)}`;
  const working = agentsAtWork(agents).length;
  if (working > 0) return workflow || `${plural(working, 'agent')} working`;
  const call = transcript.calls.current;
  if (call) return `Running ${[oneLine(call.name), callArgument(call)].filter(Boolean).join(': ')}`;
  if (workflow) return workflow;
  return VERBS[Math.floor(Math.max(0, now - turn.startedAt) / VERB_MS) % VERBS.length] ?? '';
}

/** The token count is read only when the spinner moves, so a stream does not repaint this row as well. */
const workRow = memo((turn: Turn, label: string, tick: number, queued: string, width: number): string => {
  const count = turn.outputTokens + Math.round(turn.uncountedCharacters / 4);
  const facts = ` (${duration(tick * SPINNER_MS)} · ↓ ${tokens(count)} tokens)${queued}`;
  const glyph = SPINNER.charAt(tick % SPINNER.length);
  const row = between(`${glyph} `, `${label}…`, style.dim(facts), width);
  return style.accent(glyph) + row.slice(1);
});

const queueRows = memo((prompts: WaitingPrompt[], width: number): string[] => {
  const rows = prompts.slice(0, QUEUE_ROWS).map(({ text }, index) => `   ${index + 1}. ${oneLine(text)}`);
  if (prompts.length > QUEUE_ROWS) rows.push(`   … ${prompts.length - QUEUE_ROWS} more`);
  return rows.map((row) => style.dim(truncate(row, width)));
});

/** What the session is doing, and the prompts that wait for it. */
export function activityRows(state: UiState, width: number, now: number): string[] {
  const { turns, queue, unsent, retry } = state.session;
  const turn = turns[0];
  const recording = recordingRows(state.voice, width, now);
  if (!turn) return [...recording, ...queueRows(unsent, width)];
  const queued = queue.length > 0 ? ` · ⏳ ${queue.length} queued` : '';
  const tick = Math.max(0, Math.floor((now - turn.startedAt) / SPINNER_MS));
  const wanted = awaited(state.session);
  const row = wanted
    ? truncate(style.warning(`⏸ Waiting for ${wanted}`) + style.dim(queued), width)
    : workRow(turn, doing(state, turn, now), tick, queued, width);
  const reason = retry ? hanging('  ', [style.warning(oneLine(retry.reason))], width).slice(0, REASON_ROWS) : [];
  return [...recording, row, ...reason, ...queueRows(queue, width)];
}

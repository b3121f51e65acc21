import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createEmulator } from '../../test/support/emulator.ts';
import { plainText, textWidth } from '../render/width.ts';
import { AgentView } from './agents/agent-view.ts';
import { approvalDialog } from './dialogs/approval.ts';
import { menu } from './dialogs/menu.ts';
import { pager } from './dialogs/pager.ts';
import { textField } from './dialogs/text-field.ts';
import { fullscreenLayout } from './layouts/fullscreen.ts';
import { inlineLayout } from './layouts/inline.ts';
import { applyEvent, createState } from './state.ts';
import { bannerTop } from './views/banner.ts';
import { bottomView } from './views/bottom.ts';

function scene() {
  const state = createState('/home/you/프로젝트');
  Object.assign(state.session, {
    mode: 'accept',
    link: 'connected',
    model: { provider: 'local', model: 'mock', source: 'settings' },
  });
  const emit = (kind: string, payload: object) =>
    applyEvent(state, { kind, payload, ts: new Date(0).toISOString() } as any);
  return { state, emit };
}

const text = fc
  .array(
    fc.constantFrom(
      'word',
      ' ',
      '\n',
      '\t',
      '한글',
      '👩‍💻',
      '⚠️',
      'e\u0301',
      '\x1b[2J',
      '\r',
      'x'.repeat(90),
      '| a | b |\n|-|-|\n',
    ),
    { maxLength: 14 },
  )
  .map((pieces) => pieces.join(''));
const size = fc.record({
  width: fc.oneof(fc.integer({ min: 1, max: 24 }), fc.integer({ min: 1, max: 220 })),
  height: fc.integer({ min: 1, max: 40 }),
});

function busyScene(content: string, dialog: number) {
  const { state, emit } = scene();
  const result = { name: 'shell', output: content, error: content };
  state.transcript.add(bannerTop);
  emit('turn.started', { turnId: 't', prompt: content });
  emit('turn.queued', { turnId: 'q', prompt: content });
  emit('reasoning.delta', { text: content });
  for (const callId of 'abc') emit('tool.call', { callId, name: 'shell', args: { command: content } });
  emit('tool.result', { ...result, callId: 'a', ok: true });
  emit('tool.result', { ...result, callId: 'b', ok: false });
  emit('tool.progress', { callId: 'c', tail: content });
  emit('diff', { callId: 'd', path: content, patch: `@@ -1 +1 @@\n-${content}\n+${content}!` });
  emit('compaction', { before: 68_000, after: 12_100 });
  emit('context', { used: 170_000, window: 200_000, percent: 85 });
  emit('message.delta', { text: content });
  emit('notice', { message: content });
  const usage = { inputTokens: 1, outputTokens: 159_100 };
  const count = content.length % 13;
  for (let index = 0; index < count; index++) {
    const agent = { sessionId: `s${index}`, name: content, task: content, status: 'running' };
    emit('subagent.spawn', agent);
    if (index % 3 === 2) emit('subagent.done', { ...agent, status: 'done', ok: true, usage });
  }
  emit('team.task.update', { taskId: content, status: 'conflict', agentN: 1, retries: 1 });
  emit('todos', { items: Array.from({ length: count }, () => ({ text: content, status: 'pending' })) });
  const team = count > 6 ? { name: content, members: [content, 'critic'] } : undefined;
  Object.assign(state.agents, {
    roster: { definitions: [], team },
    unfolded: count % 2 === 0,
    cursor: `s${count - 1}`,
  });
  const watched = count % 4 === 1 && state.agents.runs.get('s0');
  if (watched) {
    state.agents.view = new AgentView(watched, () => {});
    state.agents.view.replay([{ kind: 'message.delta', payload: { text: content } } as any], true);
  }
  if (count % 5 === 1) state.draft.type('$executor ');
  state.draft.paste(content);
  const request = {
    tool: 'shell',
    args: { command: content },
    risk: 'high',
    note: content,
    timeoutSec: 300,
    scopeHint: content,
  };
  const factory = [
    approvalDialog(request as any),
    pager(state.transcript.details),
    textField({ title: 'Key', note: 'A note' }),
    menu({
      items: Array.from({ length: 30 }, (_, value) => ({ label: '한글', detail: 'detail', value })),
      verb: 'pick',
    }),
  ][dialog];
  if (factory) void state.dialogs.open(factory as any);
  return state;
}

test('no size crashes a view, makes a row too wide or puts the caret outside', () => {
  fc.assert(
    fc.property(text, fc.nat(4), size, (content, dialog, { width, height }) => {
      const state = busyScene(content, dialog);
      const { rows, caret } = bottomView(state, width, height, 0);
      assert.ok(rows.length >= 1 && rows.length <= height);
      assert.ok(!caret || (caret.row >= 0 && caret.row < rows.length && caret.column >= 0 && caret.column < width));
      for (const row of [
        ...state.transcript.takeFinished(width),
        ...state.transcript.unfinished(width, height),
        ...(state.agents.view?.rows(width, height, 0) ?? []),
        ...rows,
      ]) {
        assert.ok(textWidth(row) <= width, row);
        assert.doesNotMatch(row, /[\n\r\t]|\x1b\[2J/);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('both layouts survive any series of sizes', () => {
  fc.assert(
    fc.property(text, fc.nat(4), fc.array(size, { maxLength: 4 }), (content, dialog, sizes) => {
      for (const create of [inlineLayout, fullscreenLayout]) {
        const layout = create(busyScene(content, dialog));
        for (const next of sizes) {
          layout.resized(next, 'wraps');
          assert.doesNotMatch(layout.draw(next, 0), /\x1b\[[23]J|NaN|\x1b\[-/);
        }
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('the context reads as a share of the window, with a warning from 80%', () => {
  const rowsAt = (context: object) => {
    const { state, emit } = scene();
    emit('context', context);
    return bottomView(state, 120, 24, 0).rows.map(plainText).join('\n');
  };
  assert.match(rowsAt({ used: 68_000, window: 200_000, percent: 34 }), /ctx 34% \(68k\/200k\)/);
  assert.match(rowsAt({ used: 12_300, window: null, percent: null }), /ctx 12\.3k used/);
  assert.doesNotMatch(rowsAt({ used: 158_000, window: 200_000, percent: 79 }), /\[!!]/);
  assert.match(
    rowsAt({ used: 160_000, window: 200_000, percent: 80 }),
    /ctx 80%.*\n\[!!] context 80% — \/compact to free space$/,
  );
});

test('ten agents fold behind a count that the cursor and unfolding both reach', () => {
  const { state, emit } = scene();
  emit('turn.started', { turnId: 't', prompt: '/ralph go', command: 'ralph' });
  for (let n = 1; n <= 10; n++)
    emit('subagent.spawn', { sessionId: `s${n}`, name: 'executor', task: `job ${n}`, status: 'running' });
  const screen = () => bottomView(state, 80, 24, 27_000).rows.map(plainText).join('\n');
  assert.match(screen(), /\/ralph… [\s\S]*← 10 agents[\s\S]*job 5 +running · 27s · ↓ 0 tokens\n↓ 5 more$/);
  state.agents.cursor = 's9';
  assert.match(screen(), /job 9 .*\n↑ 4 more · ↓ 1 more$/);
  state.agents.unfolded = true;
  assert.match(screen(), /● main[\s\S]*job 10 .*$/);
  Object.assign(state.agents, { unfolded: false, cursor: undefined });
  emit('turn.done', { turnId: 't', reason: 'error' });
  assert.match(screen(), /mode on\n[\s\S]*● main\n◯ 10 idle agents$/);
});

test("a team's tasks are told in words", () => {
  const { state, emit } = scene();
  emit('team.task.update', { taskId: 'T1', status: 'claimed', agentN: 2, retries: 0 });
  emit('team.task.update', { taskId: 'T1', status: 'conflict', agentN: 2, retries: 1 });
  assert.deepEqual(state.transcript.takeFinished(60).map(plainText), [
    '· Task T1 started · worker 2',
    '⚠ Task T1 has a merge conflict · worker 2 · retry 1',
  ]);
});

test('a compaction leaves a rule in the transcript', () => {
  const { state, emit } = scene();
  emit('compaction', { before: 68_000, after: 12_100 });
  assert.deepEqual(state.transcript.takeFinished(60).map(plainText), [
    '───────────── compacted (68.0k → 12.1k tokens) ─────────────',
  ]);
});

test('after thousands of turns the full-screen transcript holds only its newest rows', async () => {
  const { state, emit } = scene();
  const layout = fullscreenLayout(state);
  const screen = { width: 80, height: 24 };
  for (let turn = 0; turn < 2000; turn++) {
    emit('turn.started', { turnId: 't', prompt: `prompt ${turn}` });
    emit('tool.result', { callId: 'c', name: 'shell', ok: false, output: 'output\n'.repeat(30), error: 'failed' });
    emit('turn.done', { turnId: 't', reason: 'complete' });
    if (turn % 50 === 0) layout.draw(screen, 0);
  }
  layout.draw(screen, 0);
  layout.scroll!(Number.NEGATIVE_INFINITY);
  layout.resized(screen, 'wraps');
  const emulator = createEmulator();
  await emulator.write(layout.draw(screen, 0));
  const below = Number(/↓ (\d+) more lines/.exec(emulator.screen())![1]);
  assert.ok(below > 19_000 && below < 22_000, `${below} rows`);
  assert.ok(state.transcript.details.length <= 30);
});

test('a question that comes unasked is in sight for a moment before it takes the keyboard', () => {
  const { dialogs } = scene().state;
  for (const id of ['first', 'second']) void dialogs.raise(id, menu({ items: [], verb: 'pick' }));
  const focusedAt = (now: number) => {
    dialogs.focusWhenQuiet(now);
    return dialogs.focused;
  };
  assert.deepEqual([9000, 9399, 9400].map(focusedAt), [false, false, true]);
  dialogs.withdraw((id) => id === 'first');
  assert.deepEqual([20_000, 20_400].map(focusedAt), [false, true]);
});

test('a search that matches nothing says so, and Enter leaves the picker open', () => {
  const picker = menu({ items: [{ label: 'one', value: 1 }], verb: 'pick', searchable: true })(() => assert.fail());
  picker.press({ name: 'text', text: 'z' });
  picker.press({ name: 'enter', text: '' });
  assert.match(picker.view(60, 20, undefined).rows.join('\n'), /Nothing matches/);
});

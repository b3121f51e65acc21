// Each screen as a person sees it, compared with its file in fixtures/screens.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { heldText } from '../../fixtures/model-server/index.ts';
import { ctrl, KEYS, matchScreen, openTerminal, screenFrom, startUi } from '../support/terminal.ts';

const numbered = (count: number, word: string) =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');
const usage = { inputTokens: 1200, outputTokens: 300 };
const TABLE =
  '| Name | Kind | Note |\n|---|---|---|\n| 한글 | 🌱 | a sentence long enough to wrap inside its own cell, at any usual width |\n';

test('the launch screen scales its wordmark, and offers the last session only when there is one', async (t) => {
  const { ui, sandbox } = await startUi(t, [{ text: 'Added.' }], { columns: 100 });
  matchScreen('launch', ui.text());
  assert.ok(ui.text().includes(` · local/mock · ${sandbox.project} · ACCEPT`));
  await sandbox.turn('add the worktree parallel session story to the IDE plan');
  for (const columns of [40, 80]) {
    const next = openTerminal(t, sandbox, { columns });
    await next.sees('Press R');
    matchScreen(`launch-with-offer-${columns}`, next.text());
  }
});

test('a run of calls folds, a failed call keeps its card, and a long diff is cut', async (t) => {
  const files = { 'a.txt': numbered(40, 'a'), 'b.txt': numbered(8, 'b'), 'README.md': '# snowpea\nan agent\n' };
  const read = (path: string) => ({ name: 'read_file', args: { path } });
  const shell = (command: string) => ({ name: 'shell', args: { command } });
  const { ui } = await startUi(
    t,
    [
      { calls: ['a.txt', 'b.txt', 'README.md'].map(read), usage },
      { calls: [shell('seq 30'), shell('seq 4')], usage },
      { calls: [shell('echo 1 test failed; exit 1')], usage },
      {
        calls: [{ name: 'edit_file', args: { path: 'README.md', old: 'an agent', new: 'an open-source agent' } }],
        usage,
      },
      { calls: [{ name: 'write_file', args: { path: 'notes.md', content: numbered(14, 'note') } }], usage },
      { text: 'The retry lives in `client.ts`.', reasoning: 'The user asked about retries.', usage },
    ],
    { files, args: ['--mode', 'auto'], window: 200_000 },
  );
  ui.press('explain the retry logic', KEYS.enter);
  await ui.finishes('The retry lives');
  matchScreen('calls-and-diffs', screenFrom(ui, '› explain'));

  ui.press(ctrl('o'), KEYS.left);
  await ui.sees('+note 14');
  matchScreen('expanded-diff', screenFrom(ui, '╭'));
  ui.press(ctrl('o'));
  await ui.stopsSeeing('+note 14');
});

test('a table has aligned borders, and stacks when it cannot fit', async (t) => {
  const wide = `${'| column heading '.repeat(8)}|\n${'|---'.repeat(8)}|\n${'| some value '.repeat(8)}|\n`;
  const text = `# Findings\n\n- one\n  - nested\n\n> quoted\n\n${TABLE}\n${wide}\n\`\`\`\n| a | b |\n|---|---|\n\`\`\`\nEnd.`;
  const { ui } = await startUi(t, [{ text, chunkSize: 7, usage }], { columns: 50 });
  ui.press('report', KEYS.enter);
  await ui.finishes('End.');
  matchScreen('markdown', screenFrom(ui, '› report'));
});

test('prompts sent during a turn are listed in order, and Esc drops them with one notice', async (t) => {
  const { ui, model } = await startUi(t, [{ text: heldText('Looking') }]);
  ui.press('start', KEYS.enter);
  await ui.sees('◆ Looking');
  ui.press('run the tests after this', KEYS.enter, 'then read the diff', KEYS.enter);
  await ui.sees('2 queued');
  matchScreen('queue', screenFrom(ui, '› start'));
  ui.press('still typing', KEYS.escape);
  await ui.finishes('Interrupted');
  assert.deepEqual(ui.text().match(/.*dropped/g), ['· 2 queued prompts dropped']);
  assert.match(ui.screen(), /^> still typing$/m);
  assert.equal(model.requests.length, 1);
});

test('the approval menu shows the command and the rule that it would keep', async (t) => {
  const { ui } = await startUi(t, [{ calls: [{ name: 'shell', args: { command: 'rm -rf build' } }], usage }]);
  ui.press('clean up', KEYS.enter);
  await ui.sees('Enter confirm');
  matchScreen('approval', screenFrom(ui, '› clean up'));
});

test('↓ reaches the mode row, whose picker starts on the current mode', async (t) => {
  const { ui } = await startUi(t);
  ui.press(KEYS.shiftTab);
  await ui.sees('⏵⏵ auto mode on');
  ui.press(KEYS.down);
  await ui.sees('auto mode on · Enter to choose mode');
  ui.press(KEYS.enter);
  await ui.sees('❯  auto mode');
  matchScreen('mode-picker', screenFrom(ui, '╭'));
  ui.press(KEYS.down, KEYS.enter);
  await ui.sees('Mode: PLAN');
  ui.press(KEYS.shiftTab, KEYS.shiftTab, ctrl('p'), ctrl('p'));
  await ui.sees('Mode: AUTO');
});

test('the model picker lists profiles first, and Enter switches', async (t) => {
  const profiles = { fast: { provider: 'local', model: 'small' }, deep: { provider: 'local', model: 'large' } };
  const { ui, model } = await startUi(t, [{ text: 'Hello.' }], { settings: { models: { default: 'deep', profiles } } });
  ui.press('/model', KEYS.enter);
  await ui.sees('Enter pick');
  matchScreen('model-picker', screenFrom(ui, '╭'));
  ui.press('fas', KEYS.enter, 'hi', KEYS.enter);
  await ui.sees('Model: local/small (session)');
  await ui.finishes('Hello.');
  assert.equal(model.requests[0]!.model, 'small');
});

test('the session picker lists the other sessions of this directory, newest first', async (t) => {
  const { ui, sandbox } = await startUi(t, (request) => ({ text: `About ${request.messages[0]!.text.slice(-8)}` }));
  sandbox.write('../elsewhere/file', '');
  await sandbox.turn('add the scheduler reminder story');
  await sandbox.turn('fix the flaky worktree test');
  await sandbox.turn('in another directory', ['--cwd', '../elsewhere']);
  ui.press('/sessions', KEYS.enter);
  await ui.sees('Enter resume');
  matchScreen('session-picker', screenFrom(ui, '╭'));
  ui.press(KEYS.down, KEYS.enter);
  await ui.sees(/› add the scheduler reminder story\n◆ About/);
});

test('the context goes from dim through yellow to red, with a warning row', async (t) => {
  const steps = [68_000, 142_000, 170_000].map((inputTokens) => ({
    text: 'Noted.',
    usage: { inputTokens, outputTokens: 0 },
  }));
  const { ui } = await startUi(t, steps, {
    columns: 160,
    window: 200_000,
    settings: { context: { autoCompact: false } },
  });
  const looks = [];
  for (const percent of [34, 71, 85]) {
    ui.press('more', KEYS.enter);
    await ui.finishes(`ctx ${percent}%`);
    const cell = ui.cellAt('ctx ');
    looks.push(cell.isDim() ? 'dim' : cell.getFgColor());
  }
  const [yellow, red] = [3, 1];
  assert.deepEqual(looks, ['dim', yellow, red]);
  matchScreen('context-warning', screenFrom(ui, 'mode on'));
});

test('help fits the screen, scrolls, and closes without interrupting the turn', async (t) => {
  const reply = heldText('Working');
  const { ui } = await startUi(t, [{ text: reply }]);
  ui.press('go', KEYS.enter);
  await ui.sees('◆ Working');
  for (const close of [KEYS.escape, KEYS.f1, 'q', KEYS.enter]) {
    ui.press(KEYS.f1);
    await ui.sees(/╭[\s\S]*Commands[\s\S]*\/allow [\s\S]*╰/);
    ui.press(KEYS.pageDown.repeat(9));
    await ui.sees('edit the draft in $EDITOR');
    if (close === 'q') matchScreen('help-keys', screenFrom(ui, '╭').replace(/\d+ lines above/, 'NN lines above'));
    ui.press(close);
    await ui.stopsSeeing('╭');
  }
  reply.end(' to the end');
  await ui.finishes('Working to the end');
});

test('full screen pins the bottom and scrolls the transcript', async (t) => {
  const { ui } = await startUi(t, [{ text: numbered(60, '- item'), usage }], {
    settings: { tui: { layout: 'fullscreen' } },
  });
  ui.press('list', KEYS.enter);
  await ui.finishes('item 60');
  assert.equal(ui.term.buffer.active.type, 'alternate');
  ui.press(KEYS.pageUp, '\x1b[<64;5;5M');
  await ui.sees('↓ 19 more lines');
  matchScreen('fullscreen-scrolled', ui.screen());
  ui.press(ctrl('u').repeat(12));
  await ui.sees('🌱 snowpea');
  ui.press(ctrl('d').repeat(12));
  await ui.sees('item 60');
  ui.press('/mouse off', KEYS.enter);
  await ui.when(() => ui.term.modes.mouseTrackingMode === 'none');
});

import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { test } from 'node:test';
import { fixTheTest, sampleProject } from '../../fixtures/demo/script.ts';
import { heldText } from '../../fixtures/model-server/index.ts';
import { isRunning, until } from '../support/sandbox.ts';
import { count, ctrl, KEYS, openTerminal, startUi } from '../support/terminal.ts';

const texts = (request: { messages: { text: string }[] }) => request.messages.map(({ text }) => text).join('\n');

test('R continues the last session, while a word that starts with R stays a draft', async (t) => {
  const { ui, sandbox, model } = await startUi(t, [{ text: 'First answer.' }, { text: 'Second answer.' }], {
    args: ['--mode', 'plan'],
  });
  ui.press('first question', KEYS.enter);
  await ui.finishes('First answer.');
  ui.press(ctrl('c'));
  assert.equal(await ui.exit(), 0);
  const [, sessionId] = /Resume with: snowpea --resume (\S+)$/.exec(ui.text())!;

  const next = openTerminal(t, sandbox);
  await next.sees('Last session: just now · "first question"');
  next.press('R');
  await next.sees('> R\n');
  next.press('efactor');
  await next.sees('> Refactor\n');
  next.press(ctrl('u'), 'R');
  await next.sees(/› first question\n◆ First answer\.[\s\S]*> ask anything[\s\S]*Mode: PLAN/);
  assert.ok(next.text().includes(`resumed ${sessionId}`));
  next.press('go on', KEYS.enter);
  await next.finishes('Second answer.');
  assert.match(texts(model.requests[1]!), /first question[\s\S]*First answer/);
});

test('closing the terminal leaves the turn running and R reattaches, but Ctrl+C stops it', async (t) => {
  const reply = heldText('So far');
  const { ui, sandbox, model } = await startUi(t, [{ text: reply }]);
  ui.press('go', KEYS.enter);
  await ui.sees('◆ So far');
  process.kill(ui.pid, 'SIGHUP');
  await ui.exit();
  const next = openTerminal(t, sandbox);
  await next.sees('Press R');
  next.press('R', KEYS.enter);
  await next.sees('◆ So far');
  reply.send(', so good');
  await next.sees('◆ So far, so good');
  next.press(ctrl('c'));
  await next.exit();
  await until(() => model.requests[0]!.aborted);
  assert.equal(count(next.text(), 'So far'), 1);
});

test('/resume is refused during a turn, /copy copies the reply, and /new starts afresh', async (t) => {
  const reply = heldText('Some **bold** words');
  const { ui, model } = await startUi(t, [{ text: reply }, { text: 'Fresh.' }]);
  ui.press('old question', KEYS.enter);
  await ui.sees('Some bold');
  ui.press('/resume', KEYS.enter);
  await ui.sees('cannot be changed during a turn');
  reply.end();
  await ui.finishes('Some bold words');
  ui.press('/copy', KEYS.enter);
  await ui.sees('to the clipboard');
  assert.ok(ui.output().includes(`\x1b]52;c;${btoa('Some **bold** words')}\x07`));
  ui.press('/resume nothing-like-it', KEYS.enter);
  await ui.sees(/✗ .*nothing-like-it/);
  ui.press('/new', KEYS.enter, 'new question', KEYS.enter);
  await ui.finishes('Fresh.');
  assert.doesNotMatch(texts(model.requests[1]!), /old question/);
});

test('/session clear removes the saved sessions and keeps the live one', async (t) => {
  const { ui, sandbox } = await startUi(t, () => ({ text: 'Answer.' }));
  await sandbox.turn('saved one');
  ui.press('live one', KEYS.enter);
  await ui.finishes('Answer.');
  ui.press('/session clear', KEYS.enter);
  await ui.finishes(/› \/session clear\n {2}\S/);
  const left = await sandbox.json(['session', 'list', '--include-closed']);
  assert.equal(left.length, 1);
  assert.notEqual(left[0].lastPrompt, 'saved one');
});

test('after the daemon is killed, the next key reconnects to the same session', async (t) => {
  const { ui, sandbox, model } = await startUi(t, [
    { text: 'Remembered.' },
    { text: heldText('Cut') },
    { text: 'Back.' },
  ]);
  ui.press('remember peas', KEYS.enter, 'go on', KEYS.enter, 'my dra');
  await ui.sees('◆ Cut');
  const { pid } = await sandbox.json(['daemon', 'status']);
  process.kill(pid, 'SIGKILL');
  await ui.finishes('○ disconnected');
  await until(() => !isRunning(pid));
  ui.press('ft', KEYS.enter);
  await ui.finishes('Back.');
  assert.match(texts(model.requests[2]!), /remember peas[\s\S]*my draft/);
  assert.equal(count(ui.text(), 'Remembered.'), 1);
});

test('a failing request shows its reason while it is retried', async (t) => {
  const { ui } = await startUi(t, [
    { status: 429, message: 'Slow down', headers: { 'retry-after': '1' } },
    { text: 'Recovered.' },
  ]);
  ui.press('go', KEYS.enter);
  await ui.sees(/Retrying in 1s, attempt 2 of \d+….*\n.*Slow down/);
  await ui.finishes('Recovered.');
});

test('it fixes the failing test of a sample project', async (t) => {
  const { ui, sandbox } = await startUi(t, fixTheTest);
  cpSync(sampleProject, sandbox.project, { recursive: true });
  ui.press('fix the failing test', KEYS.enter);
  await ui.sees('Enter confirm');
  ui.press('a');
  await ui.finishes('All tests pass');
  assert.match(ui.text(), /✗ shell node --test[\s\S]*✎ Edited[\s\S]*⏺ Ran node --test/);
  assert.equal(count(ui.text(), '✗'), 1);
  assert.ok(sandbox.read('slugify.js').includes(String.raw`replace(/\s+/g, '-')`));
});

test('a narrow session picker gives its room to the prompts', async (t) => {
  const { ui, sandbox } = await startUi(t, [{ text: 'Fixed.' }], { columns: 40 });
  await sandbox.turn('fix the flaky test');
  ui.press('/sessions', KEYS.enter);
  await ui.sees(/❯ .* · fix the flaky test/);
});

test('/cost adds up the requests, and /compact leaves its rule', async (t) => {
  const { ui } = await startUi(t, [
    { text: `${'word '.repeat(20_000)}` },
    { text: 'Finished.' },
    { text: 'A summary.' },
  ]);
  ui.press('go', KEYS.enter, 'again', KEYS.enter);
  await ui.finishes('Finished.');
  ui.press('/cost', KEYS.enter);
  await ui.finishes(/Requests: 2\n.*Input: [\d,]+ tokens/);
  ui.press('/compact', KEYS.enter);
  await ui.finishes(/─ compacted \(\d\d\.\dk → \d\.\dk tokens\) ─[\s\S]*ctx \d\.\dk used/);
});

test('a prompt sent while another session opens stays in sight, and a failed switch leaves the link good', async (t) => {
  const { ui, sandbox } = await startUi(t, [{ text: 'Awake.' }]);
  const { pid } = await sandbox.json(['daemon', 'status']);
  process.kill(pid, 'SIGSTOP');
  try {
    ui.press('/new', KEYS.enter, 'hello', KEYS.enter);
    await ui.sees(/1\. hello\n[\s\S]*○ connecting…/);
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await ui.finishes(/new session[\s\S]*Awake\./);
  ui.press('/resume s-unknown', KEYS.enter);
  await ui.sees('✗');
  await ui.stopsSeeing('connecting…');
});

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startModelServer } from '../../fixtures/model-server/index.ts';
import { createSandbox } from '../support/sandbox.ts';
import { count, KEYS, matchScreen, openTerminal, pasted, screenFrom, startUi } from '../support/terminal.ts';

const shell = (command: string) => ({ calls: [{ name: 'shell', args: { command } }] });

test('keys typed ahead answer nothing: approving takes Tab, then the answer', async (t) => {
  const { ui, sandbox, model } = await startUi(t, [shell('touch made'), { text: 'Made.' }]);
  ui.press('go', KEYS.enter, 'ok');
  await ui.sees('Tab to answer · your draft is kept');
  ui.press('ay', KEYS.enter, KEYS.shiftTab, '!');
  await ui.sees('> okay!\n');
  assert.match(ui.screen(), /Waiting for approval[\s\S]*Tab to answer/);
  assert.equal(existsSync(join(sandbox.project, 'made')), false);
  ui.press(KEYS.tab, pasted('y'), KEYS.shiftTab);
  await ui.sees('Enter confirm');
  ui.press('y');
  await ui.finishes('Made.');
  assert.equal(sandbox.read('made'), '');
  assert.match(ui.screen(), /> okay!\n[\s\S]*Mode: ACCEPT/);
  assert.equal(model.requests.length, 2);
});

test('control characters in a command show escaped, and a long command can be read to its end', async (t) => {
  const command = `touch hidden #\r\x1b[Kecho safe\n${'echo filler\n'.repeat(30)}echo the end`;
  const { ui, sandbox } = await startUi(t, [shell(command), { text: 'Understood.' }]);
  ui.press('go', KEYS.enter);
  await ui.sees('Enter shows the rest');
  assert.match(ui.screen(), /command: touch hidden #\\r\\e\[Kecho safe[\s\S]*more lines \(PgDn\)/);
  ui.press(KEYS.pageDown.repeat(30));
  await ui.sees('echo the end');
  ui.press(KEYS.escape);
  await ui.finishes('Understood.');
  assert.equal(existsSync(join(sandbox.project, 'hidden')), false);
});

test('a sentence typed into an open approval answers nothing', async (t) => {
  const { ui, sandbox } = await startUi(t, [shell('touch made'), { text: 'Understood.' }]);
  ui.press('go', KEYS.enter);
  await ui.sees('Enter confirm');
  ui.press('wait, stop', KEYS.enter);
  await ui.sees('Tab to answer · typing is ignored');
  ui.press(KEYS.tab, 'n');
  await ui.finishes('Understood.');
  assert.equal(existsSync(join(sandbox.project, 'made')), false);
  assert.match(ui.screen(), /> ask anything/);
});

test('a yes to a command whose end is out of sight shows the rest first', async (t) => {
  const { ui, sandbox } = await startUi(t, [shell(`echo hi${'\n'.repeat(10)}touch made`), { text: 'Made.' }]);
  ui.press('go', KEYS.enter);
  await ui.sees('Enter shows the rest');
  assert.doesNotMatch(ui.screen(), /│ +touch made/);
  ui.press('y');
  await ui.sees(/│ +touch made[\s\S]*Enter confirm/);
  assert.equal(existsSync(join(sandbox.project, 'made')), false);
  ui.press('y');
  await ui.finishes('Made.');
  assert.equal(sandbox.read('made'), '');
});

test('a small approval still shows the path, every answer key and the rule', async (t) => {
  const args = { content: 'line\n'.repeat(40), path: '../outside' };
  const { ui } = await startUi(t, [{ calls: [{ name: 'write_file', args }] }], { columns: 40, rows: 22 });
  ui.press('go', KEYS.enter);
  await ui.sees(/path: \.\.\/outside[\s\S]*\(a\)[\s\S]*rule: write[\s\S]*Enter confirm/);
});

test('on a narrow screen the command keeps its room, and the footer gives way', async (t) => {
  const command = 'rm -rf ../build && echo a long command line that goes on and on';
  const { ui } = await startUi(t, [shell(command)], { columns: 40 });
  ui.press('go', KEYS.enter);
  await ui.sees('Enter confirm');
  assert.ok(ui.screen().replace(/[│\s]/g, '').includes(command.replaceAll(' ', '')), ui.screen());
});

test('a note shows in red above the arguments', async (t) => {
  const { ui } = await startUi(t, [{ calls: [{ name: 'write_file', args: { path: '../outside', content: 'x' } }] }]);
  ui.press('go', KEYS.enter);
  await ui.sees(/⚠ [\s\S]*path: \.\.\/outside/);
  assert.equal(ui.cellAt('⚠ ').getFgColor(), 1);
});

test('a yes for the session or the project is not asked for again', async (t) => {
  const steps = [
    shell('git --version'),
    shell('git --version'),
    shell('uname -s'),
    shell('uname -s'),
    { text: 'Finished.' },
  ];
  const { ui, sandbox } = await startUi(t, steps);
  ui.press('go', KEYS.enter);
  await ui.sees(/command: git[\s\S]*Enter confirm/);
  ui.press('a');
  await ui.sees(/command: uname[\s\S]*Enter confirm/);
  ui.press(KEYS.down, KEYS.down, KEYS.enter);
  await ui.finishes('Finished.');
  assert.match(ui.text(), /⏺ Ran 4 shell commands/);
  assert.match(sandbox.read('.snowpea/settings.json'), /uname/);
});

test('an approval that times out leaves the screen, and --approve-none never asks', async (t) => {
  const steps = [shell('touch a'), { text: 'Too late.' }, shell('touch b'), { text: 'Refused.' }];
  const { ui, sandbox } = await startUi(t, steps, { settings: { approvals: { timeoutSec: 1 } } });
  ui.press('go', KEYS.enter);
  await ui.finishes('Too late.');
  assert.doesNotMatch(ui.text(), /Approval required/);
  const strict = openTerminal(t, sandbox, { args: ['--approve-none'] });
  strict.press('go', KEYS.enter);
  await strict.ready();
  strict.press(KEYS.enter);
  await strict.finishes('Refused.');
  assert.doesNotMatch(strict.output(), /Approval required/);
  assert.equal(count(strict.text(), '✗'), 1);
});

test("a project's settings apply only after a yes, and Enter means no", async (t) => {
  const files = { '.snowpea/settings.json': JSON.stringify({ defaultMode: 'auto', allowlist: ['^curl'] }) };
  const { ui, sandbox } = await startUi(t, [], { files });
  await ui.sees('Enter confirm');
  matchScreen('trust', screenFrom(ui, '╭'));
  ui.press(KEYS.enter);
  await ui.sees(/stay inactive[\s\S]*Mode: ACCEPT/);
  const second = openTerminal(t, sandbox);
  await second.sees('Enter confirm');
  second.press('y');
  await second.sees('Trusted 2 project settings');
  const third = openTerminal(t, sandbox);
  await third.sees('Mode: AUTO');
  assert.doesNotMatch(third.screen(), /Trust this project/);
});

test('the first launch asks for a provider, hides the key, and then works', async (t) => {
  const sandbox = createSandbox(t);
  const key = 'sk-dummy-typed-by-hand-%';
  const model = await startModelServer(t, [{ text: 'Hello.' }], { key });
  const ui = openTerminal(t, sandbox);
  await ui.sees('Enter pick');
  matchScreen(
    'first-launch',
    screenFrom(ui, '╭').replace(/(?<=^│ [ ❯] {2}\w+ {3,})\S.*(?=│)/gm, (name) => '(default model)'.padEnd(name.length)),
  );
  ui.press('local', KEYS.enter);
  await ui.sees('Server URL');
  ui.press(`${model.url}/v1`, KEYS.enter);
  await ui.sees('as the server lists it');
  ui.press('mock', KEYS.enter);
  await ui.sees('API key');
  ui.press(pasted(`${key.slice(0, -1)}\n`));
  await ui.sees('•'.repeat(key.length - 1));
  ui.press(key.at(-1)!);
  await ui.sees('•'.repeat(key.length));
  assert.equal(ui.output().includes(key.at(-1)!), false);
  ui.press(KEYS.enter);
  await ui.sees('Model: local/mock');
  ui.press('hi', KEYS.enter);
  await ui.finishes('Hello.');
  assert.equal(ui.output().includes(key), false);
  assert.equal(sandbox.read(join(sandbox.home, 'tui-history.jsonl')).includes(key), false);
});

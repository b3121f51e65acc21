import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ctrl, KEYS, matchScreen, openTerminal, pasted, screenFrom, startUi } from '../support/terminal.ts';

const answer = () => ({ text: 'Received.' });
const lastPrompt = (model: { requests: any[] }) => model.requests.at(-1).messages.at(-1).text;

test('a large paste in pieces submits nothing, and Enter then sends all of it with LF endings', async (t) => {
  const lines = Array.from({ length: 5000 }, (_, index) => `line ${index} 한`);
  const { ui, model } = await startUi(t, answer);
  for (const piece of pasted(lines.join('\r\n')).match(/[\s\S]{1,1024}/g)!) ui.press(piece);
  await ui.sees('> [Pasted #1: 5000 lines]');
  assert.equal(model.requests.length, 0);
  ui.press(KEYS.enter);
  await ui.finishes('Received.');
  assert.equal(model.requests.length, 1);
  assert.ok(lastPrompt(model).endsWith(lines.join('\n')));
});

test('a paste chip deletes as one symbol, and Ctrl+O opens it', async (t) => {
  const { ui } = await startUi(t);
  ui.press('see ', pasted(`${'text\n'.repeat(50)}last`), KEYS.backspace, '!');
  await ui.sees('> see !\n');
  ui.press(ctrl('_'), ctrl('_'), ctrl('o'));
  await ui.sees(/⋮ text\n( {2}text\n)+ {2}last\n/);
});

test('every newline key inserts a line break, and only Enter sends', async (t) => {
  const { ui, model } = await startUi(t, answer);
  ui.press('a', '\x1b[13;2u', 'b', '\x1b[27;2;13~', 'c', '\x1b\r', 'd', '\n', 'e');
  await ui.sees('> a\n  b\n  c\n  d\n  e\n');
  ui.press(KEYS.up, KEYS.up, '!', KEYS.enter);
  await ui.finishes('Received.');
  assert.equal(model.requests.length, 1);
  assert.ok(lastPrompt(model).endsWith('a\nb\nc!\nd\ne'));
});

test('the readline keys move, cut, put back and undo', async (t) => {
  const { ui } = await startUi(t);
  const steps = [
    ['one two src/three', 'one two src/three'],
    [`\x1bbX${ctrl('a')}Y\x1bfZ`, 'YoneZ two src/Xthree'],
    [ctrl('k'), 'YoneZ'],
    [`${ctrl('a')}${ctrl('d')}${ctrl('e')}${ctrl('y')}`, 'oneZ two src/Xthree'],
    [ctrl('w') + ctrl('w'), 'oneZ'],
    [ctrl('a') + ctrl('y'), 'two src/XthreeoneZ'],
    [ctrl('_'), 'oneZ'],
    [ctrl('_'), 'oneZ two src/Xthree'],
    ['\x1b\x7f\x1b[1;5D\x1bd', 'oneZ two /'],
    [`${ctrl('u')}\x1b[99;99z\x1b]11;rgb:0/0/0\x07`, '/'],
  ];
  for (const [keys, draft] of steps) {
    ui.press(keys!);
    await ui.sees(`\n> ${draft}\n`);
  }
});

test('history is shared, private, free of repeats and keys, and keeps the unsent draft', async (t) => {
  const key = 'sk-dummy-0123456789';
  const { ui, sandbox, model } = await startUi(t, answer, { env: { OTHER_API_KEY: key } });
  const file = join(sandbox.home, 'tui-history.jsonl');
  const saved = model.settings().providers.local.api_key;
  for (const prompt of [`use ${key}`, `or ${saved}`, 'first', 'second', 'second']) ui.press(prompt, KEYS.enter);
  await ui.when(() => model.requests.length === 5);
  ui.press('unsent', KEYS.up, KEYS.up);
  await ui.sees('> first\n');
  ui.press(KEYS.down, KEYS.down);
  await ui.sees('> unsent\n');
  ui.press(ctrl('c'));
  await ui.exit();
  const records = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    records,
    ['first', 'second', 'unsent'].map((text) => ({ v: 1, text })),
  );
  assert.equal(statSync(file).mode & 0o777, 0o600);

  const old = Array.from({ length: 600 }, (_, index) => JSON.stringify({ v: 1, text: `old ${index}` }));
  sandbox.write(file, `${old.join('\r\n')}\n{"v":1,"te`);
  const next = openTerminal(t, sandbox);
  await next.ready();
  next.press(KEYS.up);
  await next.sees('> old 599\n');
  next.press(' again', KEYS.enter);
  await next.finishes('Received.');
  const kept = readFileSync(file, 'utf8').trim().split('\n');
  assert.deepEqual([kept.length, JSON.parse(kept.at(-1)!).text], [500, 'old 599 again']);
});

test('Ctrl+G edits the draft in $EDITOR, and an editor that fails changes nothing', async (t) => {
  const files = {
    'edit.sh': 'printf "editing $(cat "$2"): "; read words; echo "$words" >> "$2"; [ "$words" != fail ]',
  };
  const { ui } = await startUi(t, [], { files, env: { EDITOR: 'sh edit.sh --wait' } });
  ui.press('half-', ctrl('g'));
  await ui.sees('editing half-:');
  ui.press('written', KEYS.enter);
  await ui.sees('> half-written\n');
  ui.press(ctrl('g'));
  await ui.sees('editing half-written:');
  ui.press('fail', KEYS.enter);
  await ui.sees(/ended with 1[\s\S]*> half-written\n/);
});

test('commands complete with their summaries, from the daemon and the interface alike', async (t) => {
  const { ui } = await startUi(t);
  ui.press('/mo');
  await ui.sees(/❯ {2}\/mode .*\n {3}\/model .*\n {3}\/mouse /);
  matchScreen('command-completion', screenFrom(ui, '> /mo'));
  ui.press(ctrl('u'), '/pla');
  await ui.sees('❯  /plan');
  ui.press(KEYS.enter);
  await ui.sees('plan mode on');
});

test('@ completes files fuzzily, leaves out ignored ones, and the file joins the prompt', async (t) => {
  const files = {
    'src/my notes.md': 'the secret word is pea',
    'built/notes.md': '',
    '.gitignore': 'built/',
    '.git/HEAD': '',
  };
  const { ui, model } = await startUi(t, answer, { files });
  ui.press('read @nts');
  await ui.sees('❯  src/my notes.md');
  assert.doesNotMatch(ui.screen(), /built/);
  ui.press(KEYS.tab);
  await ui.sees('> read @"src/my notes.md"');
  ui.press(KEYS.enter);
  await ui.finishes('Received.');
  assert.match(JSON.stringify(model.requests[0]!.messages), /the secret word is pea/);
});

test('a ! command shows its tail while it runs, then all of its output, which the model sees', async (t) => {
  const { ui, model, sandbox } = await startUi(t, answer);
  ui.press('!seq -f out%g 20; until [ -e go ]; do sleep 0.05; done', KEYS.enter);
  await ui.sees(/│ out20\n[\s\S]*Running shell: seq/);
  sandbox.write('go', '');
  await ui.finishes(/^ {2}out20$/m);
  assert.equal(ui.text().match(/^ {2}out\d+$/gm)!.length, 20);
  ui.press('explain', KEYS.enter);
  await ui.finishes('Received.');
  assert.match(JSON.stringify(model.requests[0]!.messages), /out20/);
});

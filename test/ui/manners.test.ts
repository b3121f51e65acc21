import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSandbox } from '../support/sandbox.ts';
import { count, ctrl, KEYS, openTerminal, startUi, type Ui } from '../support/terminal.ts';

function assertRestored(ui: Ui) {
  const { bracketedPasteMode, mouseTrackingMode, sendFocusMode } = ui.term.modes;
  assert.deepEqual(
    [ui.term.buffer.active.type, bracketedPasteMode, mouseTrackingMode, sendFocusMode],
    ['normal', false, 'none', false],
  );
  const output = ui.output();
  assert.ok(output.lastIndexOf('\x1b[?25h') > output.lastIndexOf('\x1b[?25l'));
  assert.equal(count(output, '\x1b[<u'), count(output, '\x1b[>1u'));
  assert.equal(count(output, '\x1b[>4m'), count(output, '\x1b[>4;2m'));
}

/** Loaded before snowpea: marks in the output where raw mode ends, and throws on a signal. */
const PROBE = `
  const { prototype } = require('node:tty').ReadStream;
  const { setRawMode } = prototype;
  prototype.setRawMode = function (on) {
    if (!on) process.stdout.write('[raw mode ends]');
    return setRawMode.call(this, on);
  };
  process.on('SIGUSR2', () => { throw new Error('something broke'); });
  require('node:fs').writeFileSync('pid', String(process.pid));`;

for (const [way, code] of [
  ['Ctrl+C', 0],
  ['SIGTERM', 143],
  ['SIGUSR2', 1],
] as const) {
  test(`full screen gives the terminal back after ${way === 'SIGUSR2' ? 'an uncaught error' : way}`, async (t) => {
    const command = [
      'sh',
      '-c',
      'echo before; "$NODE" -r ./probe.cjs "$SNOWPEA" --fullscreen; echo "code $?"; stty -a',
    ];
    const { ui, sandbox } = await startUi(t, [], { command, files: { 'probe.cjs': PROBE } });
    await ui.ready();
    ui.press(KEYS.down);
    await ui.sees('Enter to choose mode');
    if (way === 'Ctrl+C') ui.press(ctrl('c'));
    else process.kill(Number(sandbox.read('pid')), way);
    await ui.exit();
    await ui.sees(/ icanon [\s\S]* echo /);
    assertRestored(ui);
    assert.match(ui.text(), new RegExp(`^before\n.*\n?code ${code}\n`));
    assert.doesNotMatch(ui.output().split('[raw mode ends]')[1]!, /\x1b\[[?<>]/);
    assert.equal(ui.text().includes('snowpea: something broke'), way === 'SIGUSR2');
  });
}

for (const layout of ['--inline', '--fullscreen']) {
  test(`Ctrl+Z gives the shell a clean terminal, and fg brings the draft back at the new size (${layout})`, async (t) => {
    const { ui } = await startUi(t, [], { command: ['sh', '-i'], env: { PS1: 'shell$ ' } });
    await ui.sees('shell$');
    ui.press(`"$NODE" "$SNOWPEA" ${layout}\r`);
    await ui.ready();
    ui.press('my draft', ctrl('z'));
    await ui.sees(/Stopped[\s\S]*shell\$$/);
    assertRestored(ui);
    ui.resize(60, 24);
    ui.press('fg\r');
    await ui.sees(/^─{60}\n> my draft\n/m);
    ui.press('!');
    await ui.sees('> my draft!');
    assert.equal(count(ui.text(), 'mode on'), 1);
  });
}

test('inline, Ctrl+D deletes in a draft and exits without one, leaving no live rows', async (t) => {
  const { ui } = await startUi(t);
  ui.press('ab', ctrl('a'), ctrl('d'));
  await ui.sees('> b\n');
  ui.press(ctrl('d'), ctrl('d'));
  assert.equal(await ui.exit(), 0);
  assertRestored(ui);
  assert.match(ui.text(), /ACCEPT$/);
  assert.doesNotMatch(ui.text(), /─|Resume with/);
});

test('NO_COLOR leaves no colour, and no background is ever painted', async (t) => {
  const script = () => ({ text: '# Title\n\n```js\nconst a = "b";\n```\n\nEnd.' });
  const { ui, sandbox } = await startUi(t, script);
  const plain = openTerminal(t, sandbox, { env: { NO_COLOR: '1' } });
  for (const each of [ui, plain]) {
    await each.ready();
    each.press('go', KEYS.enter);
    await each.finishes('End.');
  }
  assert.match(ui.output(), /\x1b\[3\dm/);
  assert.doesNotMatch(ui.output(), /\x1b\[(4\d|10\d|3[078]|97)[;m]/);
  assert.doesNotMatch(plain.output(), /\x1b\[[349]\d[;m]/);
});

test('without a usable terminal, one line points to -c', async (t) => {
  const sandbox = createSandbox(t);
  const dumb = openTerminal(t, sandbox, { env: { TERM: 'dumb' } });
  const redirected = openTerminal(t, sandbox, { command: ['sh', '-c', '"$NODE" "$SNOWPEA" > out'] });
  for (const ui of [dumb, redirected]) {
    assert.equal(await ui.exit(), 2);
    await ui.sees('your prompt');
    assert.match(ui.output(), /^[^\x1b\n]*snowpea -c [^\x1b\n]*\n$/);
  }
  assert.equal(sandbox.read('out'), '');
});

test('the title follows the work, and only an unfocused window is notified', async (t) => {
  const call = { calls: [{ name: 'shell', args: { command: 'touch a' } }] };
  const { ui } = await startUi(t, [call, call, { text: 'Done.' }]);
  const titles: string[] = [];
  ui.term.onTitleChange((title) => titles.push(title));
  ui.press('go', KEYS.enter);
  await ui.sees('Enter confirm');
  assert.doesNotMatch(ui.output(), /\x1b]9;/);
  ui.press('\x1b[O', 'y');
  await ui.when(() => ui.output().includes('\x1b]9;snowpea waits for approval: shell\x07'));
  await ui.sees('Tab to answer');
  await ui.sees('Enter confirm');
  ui.press('y');
  await ui.finishes('Done.');
  await ui.when(() => titles.at(-1) === 'snowpea · project');
  assert.ok(titles.includes('⏸ snowpea · project'));
});

test('typing is echoed while the daemon does not answer, and the prompt is sent once it does', async (t) => {
  const { sandbox } = await startUi(t, [{ text: 'Awake.' }]);
  const { pid } = await sandbox.json(['daemon', 'status']);
  process.kill(pid, 'SIGSTOP');
  const next = openTerminal(t, sandbox);
  try {
    await next.sees('○ connecting…');
    next.press('never mind', KEYS.enter, KEYS.escape, 'hello', KEYS.enter, 'more');
    await next.sees(/1\. hello\n[\s\S]*> more/);
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await next.finishes('Awake.');
  assert.deepEqual(next.text().match(/^› .*/gm), ['› hello']);
});

test('a launch that cannot work ends with one line and a restored terminal', async (t) => {
  const sandbox = createSandbox(t);
  const unknown = openTerminal(t, sandbox, { args: ['--fullscreen', '--resume', 'nothing-like-it'] });
  assert.equal(await unknown.exit(), 2);
  await unknown.sees(/^snowpea: .*nothing-like-it/);
  assertRestored(unknown);
  sandbox.write(`${sandbox.home}/settings.json`, '{"tui":');
  const broken = openTerminal(t, sandbox, { columns: 200 });
  await broken.sees(/settings\.json/);
});

test('flags win over the environment, and that over the settings, in choosing the layout', async (t) => {
  const { sandbox } = await startUi(t, [], { settings: { tui: { layout: 'fullscreen' } } });
  const env = { SNOWPEA_TUI_INLINE: '1' };
  for (const [options, buffer] of [
    [{ env }, 'normal'],
    [{ args: ['--inline'] }, 'normal'],
    [{ env, args: ['--fullscreen'] }, 'alternate'],
  ] as const) {
    const ui = openTerminal(t, sandbox, options as object);
    await ui.ready();
    assert.equal(ui.term.buffer.active.type, buffer);
  }
});

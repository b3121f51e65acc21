import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { heldText } from '../fixtures/model-server/index.ts';
import { createSandbox, executable, until } from './support/sandbox.ts';
import { call, scripted, shell } from './support/scripted.ts';
import { openTerminal } from './support/terminal.ts';

for (const vendor of ['local', 'anthropic']) {
  test(`fixes a failing test through ${vendor}`, async (t) => {
    const { sandbox, model } = await scripted(
      t,
      [
        { reasoning: 'Run the tests first.', text: 'Checking.', ...shell('node --test') },
        call('read_file', { path: 'slugify.js' }),
        call('edit_file', { path: 'slugify.js', old: "replace(' ', '-')", new: "replace(/\\s+/g, '-')" }),
        shell('node --test'),
        { text: 'Fixed: every run of spaces is now one dash.' },
      ],
      { vendor },
    );
    cpSync(new URL('../fixtures/projects/slugify', import.meta.url), sandbox.project, { recursive: true });

    const { code, events, payloads } = await sandbox.turn('fix the failing test', ['--mode', 'auto']);

    assert.equal(code, 0);
    assert.deepEqual(
      payloads('tool.result').map(({ ok }) => ok),
      [false, true, true, true],
    );
    assert.match(model.requests[1].messages.at(-1)!.text, /snow-peas-in-spring/);
    assert.match(payloads('diff')[0].patch, /^\+.*replace\(\/\\s\+\/g/m);
    assert.equal(spawnSync(process.execPath, ['--test'], { cwd: sandbox.project, env: sandbox.env }).status, 0);
    const result = events.pop();
    assert.deepEqual(Object.keys(result), ['kind', 'exitCode', 'sessionId', 'usage', 'context']);
    assert.equal(
      result.usage.inputTokens,
      payloads('usage').reduce((sum, usage) => sum + usage.inputTokens, 0),
    );
    assert.deepEqual(result.context, payloads('context').at(-1));
    for (const [index, event] of events.entries()) {
      assert.deepEqual(Object.keys(event), ['kind', 'sessionId', 'seq', 'ts', 'payload']);
      assert.ok(index === 0 || event.seq > events[index - 1].seq);
    }
  });
}

test('prose has replies on stdout and activity on stderr, without control sequences', async (t) => {
  const { sandbox } = await scripted(t, [call('list_dir', {}), { text: 'a\x1b[2Jb\x1b]52;c;aGk=\x07c', chunkSize: 2 }]);
  assert.deepEqual(await sandbox.run(['-c', 'hi']), { code: 0, stdout: 'abc\n', stderr: '⏺ list_dir\n' });
});

test('a prompt arrives exactly as it was typed', async (t) => {
  const { sandbox, model } = await scripted(t, () => ({ text: 'ok' }));
  const prompts = ['007', '1e3', '- fix this', '--weird=1', '/usr/bin/env is broken', '![shot](a.png)', '한글 🌱'];
  for (const prompt of prompts) assert.equal((await sandbox.run(['-c', prompt])).code, 0);
  assert.deepEqual(
    model.requests.map(({ messages }) => messages[0].text),
    prompts,
  );
});

test('piped input joins the prompt, however it was saved, and is never a command', async (t) => {
  const { sandbox, model } = await scripted(t, () => ({ text: 'ok' }));
  await sandbox.run(['-c', 'explain'], { input: '\ufeffone\r\ntwo\r\n' });
  await sandbox.run(['-c', ''], { input: '/auto' });
  await sandbox.run(['-c', 'alone', '--no-stdin'], { input: null });
  assert.deepEqual(
    model.requests.map(({ messages }) => messages[0].text),
    ['explain\n\none\ntwo\n', '/auto', 'alone'],
  );
});

test('a large prompt reaches a daemon that has only just been forked', async (t) => {
  const { sandbox, model } = await scripted(t, [{ text: 'ok' }]);
  assert.deepEqual(await sandbox.run(['-c', 'hi'], { input: 'x'.repeat(2e6) }), {
    code: 0,
    stdout: 'ok\n',
    stderr: '',
  });
  assert.equal(model.requests[0].messages[0].text.length, 2e6 + 4);
});

test('a silent pipe is waited for, and stderr says how to skip it', async (t) => {
  const { sandbox, model } = await scripted(t, [{ text: 'ok' }]);
  const { child, output, done } = sandbox.start(['-c', 'hi'], { input: null });
  await until(() => /Waiting for stdin.*--no-stdin/.test(output.stderr));
  child.stdin!.end('late');
  assert.equal((await done).code, 0);
  assert.equal(model.requests[0].messages[0].text, 'hi\n\nlate');
});

test('--timeout also ends the wait for a pipe that never closes', async (t) => {
  const { sandbox } = await scripted(t, []);
  const { code, stderr } = await sandbox.run(['-c', 'hi', '--timeout', '0.2'], { input: null });
  assert.deepEqual([code, stderr], [5, 'snowpea: Timed out after 0.2 s. No turn had begun.\n']);
});

test('piped input past the limit is refused', async (t) => {
  const { sandbox } = await scripted(t, []);
  const { code, stderr } = await sandbox.run(['-c', 'hi'], { input: Buffer.alloc(17 << 20, 'x') });
  assert.equal(code, 2);
  assert.match(stderr, /over 16 MB/);
});

test('when the reader goes, the command ends quietly and the turn is cancelled', async (t) => {
  const text = heldText('start');
  const { sandbox, model } = await scripted(t, [{ text }]);
  const { child, output, done } = sandbox.start(['-c', 'hi', '--json']);
  await until(() => output.stdout.includes('message.delta'));
  child.stdout!.destroy();
  text.send('more');
  assert.equal((await done).stderr, '');
  await until(() => model.requests[0].aborted);
});

test('a slow reader gets every byte of a 2 MB reply', async (t) => {
  const text = '가나다 🌱 \x1b[31m\x9b text\n'.repeat(80_000);
  const { sandbox } = await scripted(t, [{ text, chunkSize: 4001 }]);
  const { child, done } = sandbox.start(['-c', 'hi', '--json']);
  child.stdout!.pause();
  await sandbox.run(['daemon', 'start']);
  await until(async () => (await sandbox.json(['session', 'list', '--include-closed']))[0]?.contextUsed);
  child.stdout!.resume();
  const { code, stdout } = await done;
  const events = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.equal(code, 0);
  assert.doesNotMatch(stdout, /[\x1b\x9b]/);
  assert.ok(events.flatMap(({ kind, payload }) => (kind === 'message.delta' ? payload.text : [])).join('') === text);
});

test('a refused key, an unknown session and a timeout each exit with their reason', async (t) => {
  const { sandbox, model } = await scripted(t, [
    { status: 401, message: 'Bad key' },
    { text: 'thinking', stall: 'text' },
  ]);
  const refused = await sandbox.run(['-c', 'hi']);
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /^snowpea: .*key.*\n$/i);

  const unknown = await sandbox.turn('hi', ['--resume', '../nope']);
  assert.equal(unknown.code, 2);
  assert.match(unknown.stderr, /no session \.\.\/nope/);
  assert.deepEqual(
    unknown.events.map(({ kind, exitCode }) => [kind, exitCode]),
    [['result', 2]],
  );

  const slow = await sandbox.turn('hi', ['--timeout', '1']);
  assert.equal(slow.code, 5);
  assert.match(slow.stderr, /Timed out after 1 s/);
  assert.equal(slow.payloads('turn.done')[0].reason, 'timeout');
  await until(() => model.requests.every((request, index) => index === 0 || request.aborted));
});

test('a failure is retried in plain sight, and its half reply is not repeated', async (t) => {
  const failing = [
    { status: 500, message: 'Oops', headers: { 'retry-after-ms': '1' } },
    { text: 'whole answer', cut: 'text' as const },
  ];
  const { sandbox } = await scripted(t, [...failing, { text: 'whole answer' }, ...failing, { text: 'whole answer' }]);
  const prose = await sandbox.run(['-c', 'hi']);
  assert.deepEqual([prose.code, prose.stdout], [0, 'whole answer\n']);
  assert.match(prose.stderr, /Oops.*Attempt 2 of 6/);

  const kinds = (await sandbox.turn('hi')).events
    .map(({ kind }) => kind)
    .filter((kind) => /^(message|retry)/.test(kind));
  assert.deepEqual(kinds, ['retry', 'message.delta', 'message.reset', 'retry', 'message.delta', 'message.done']);
});

test('on a terminal an approval is a y/n question, which a line typed ahead does not answer', async (t) => {
  const { sandbox } = await scripted(t, [shell('touch no'), shell('touch yes'), { text: 'over' }]);
  const terminal = openTerminal(t, sandbox, { args: ['-c', 'go'] });
  terminal.press('y\r');
  await terminal.sees(/touch no\nAllow\? \[y\/N\]/);
  terminal.press('\r');
  await terminal.sees(/touch yes\nAllow\? \[y\/N\]/);
  terminal.press('Y\r');
  assert.equal(await terminal.exit(), 4);
  assert.deepEqual(readdirSync(sandbox.project), ['yes']);
});

test('SIGINT interrupts the turn and exits 5', async (t) => {
  const { sandbox, model } = await scripted(t, [{ text: heldText('partial') }]);
  const { child, output, done } = sandbox.start(['-c', 'hi', '--json']);
  await until(() => output.stdout.includes('partial'));
  child.kill('SIGINT');
  assert.equal((await done).code, 5);
  await until(() => model.requests[0].aborted);
});

test('--timeout holds when the daemon is stuck, and a bad flag still gives a result line', async (t) => {
  const { sandbox } = await scripted(t, []);
  const { pid } = await sandbox.json(['daemon', 'start']);
  process.kill(pid, 'SIGSTOP');
  const stuck = await sandbox.turn('hi', ['--timeout', '0.1']);
  process.kill(pid, 'SIGCONT');
  assert.deepEqual([stuck.code, stuck.events[0].exitCode], [5, 5]);
  assert.equal((await sandbox.turn('hi', ['--mode', 'bad'])).events[0].exitCode, 2);
});

test('a daemon that dies mid-turn gives exit 3', async (t) => {
  const { sandbox, model } = await scripted(t, [{ text: heldText('partial') }]);
  const { done } = sandbox.start(['-c', 'hi']);
  await until(() => model.requests.length);
  process.kill((await sandbox.json(['daemon', 'status'])).pid, 'SIGKILL');
  const { code, stderr } = await done;
  assert.equal(code, 3);
  assert.match(stderr, /connection to the daemon was lost.*--resume s-/);
});

test('bad usage gives one line and exit 2', async (t) => {
  const sandbox = createSandbox(t);
  const cases: [string[], RegExp][] = [
    [['--frobnicate'], /Unknown option `--frobnicate`/],
    [['-c'], /-c needs a value/],
    [['-c', '--json'], /-c needs a value/],
    [['-c', '  '], /prompt is empty/],
    [['-c', 'hi', '--mode', 'yolo'], /no mode "yolo"/],
    [['-c', 'hi', '--timeout', 'soon'], /--timeout takes seconds/],
    [['-c', 'hi', '--cwd', 'missing'], /missing is not a directory/],
    [['-c', 'hi', '--provider', 'acme'], /acme/],
    [['-c', 'hi'], /snowpea setup/],
    [['-c', '/nope'], /no command \/nope/],
    [['-c', '/mode sideways'], /Usage: \/mode/],
    [['fix', 'the', 'bug'], /no command "fix".*-c/],
    [['session'], /session list, .*snowpea session delete/],
    [['session', 'delete'], /missing required args/],
    [['tools', 'list', 'extra'], /Unused args: `extra`/],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await sandbox.run(args);
    assert.deepEqual([code, stdout], [2, ''], args.join(' '));
    assert.match(stderr, /^snowpea: .*\n$/);
    assert.match(stderr, message);
  }
});

test('tools list works on an empty home with no key, and its pipe closes while the daemon stays', async (t) => {
  const sandbox = createSandbox(t);
  const options = { env: sandbox.env, cwd: sandbox.project, encoding: 'utf8' as const };
  const output = execFileSync(
    'sh',
    ['-c', '"$0" "$1" tools list --json 2>&1 | cat', process.execPath, executable],
    options,
  );
  assert.equal(output.split('\n').length, 2);
  const { description, ...row } = JSON.parse(output).find(({ name }) => name === 'shell');
  assert.deepEqual(row, {
    name: 'shell',
    category: 'terminal',
    permissionTag: 'exec',
    state: 'active',
    source: 'builtin',
    provider: null,
  });
  assert.equal((await sandbox.json(['daemon', 'status'])).counters.sessions, 0);
});

test('every subcommand has help that names --json, and /help lists every command', async (t) => {
  const sandbox = createSandbox(t);
  const overview = (await sandbox.run(['--help'])).stdout;
  const names = [
    ...overview
      .split('Commands:')[1]
      .split('Options:')[0]
      .matchAll(/^ {2}([a-z]+(?: [a-z]+)*)/gm),
  ].map((match) => match[1]);
  assert.ok(names.includes('session clear'));
  for (const name of names) {
    assert.match(
      (await sandbox.run([...name.split(' '), '--help'])).stdout,
      new RegExp(`snowpea ${name}.*--json`, 's'),
    );
  }
  const help = (await sandbox.run(['-c', '/HELP'])).stdout;
  for (const { name } of await sandbox.json(['commands', 'list'])) assert.ok(help.includes(`\`/${name}`), name);
});

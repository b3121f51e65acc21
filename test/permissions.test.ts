import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from './support/rpc.ts';
import { call, scripted, shell } from './support/scripted.ts';
import { toolSession } from './support/tool-session.ts';

const gated = (t, options = {}) => toolSession(t, { mode: 'accept', ...options });

test('a rule covers no command that is chained, substituted or redirected onto its own', async (t) => {
  const { sandbox, attempt } = await gated(t, { settings: { allowlist: ['^git status', '^ls', '^printf'] } });
  const tails = [
    ' && touch x',
    '; touch x',
    '\ntouch x',
    ' $(touch x)',
    ' `touch x`',
    ' > ../x',
    ' & touch x',
    ' <(touch x)',
    ' | tee x',
  ];
  const others = [
    'PATH=. git status',
    'lsof',
    'git status --output=x',
    'git status <<EOF\n$(touch x)\nEOF',
    'git status "${A:=$(touch x)}"',
    'git status > "$HOME/x"',
    'git status > .git/hooks/x',
    'cd .. && ls > x',
    'ls() { touch x; }; ls',
    'ls {.env,a}',
    'ls .en*',
    'ls link/../x',
    "printf -v 'a[$(touch x)]' 1",
    'git status "unclosed; touch x',
  ];
  for (const command of [...tails.map((tail) => `git status${tail}`), ...others]) {
    assert.equal((await attempt(shell(command))).length, 1, command);
  }
  for (const folder of [sandbox.project, sandbox.root, sandbox.userHome])
    assert.equal(existsSync(join(folder, 'x')), false);
});

test('a line whose every command has a rule runs unasked, unless it reaches for secrets or outside', async (t) => {
  const files = { 'src/a.txt': 'a', '.env': 'S=1', '../outside.txt': 'o' };
  const { attempt } = await gated(t, {
    files,
    settings: { allowlist: ['^git log', { pattern: '^grep', target: 'shell' }] },
  });
  for (const command of [
    "git log 2>/dev/null | grep 'a;b'",
    'grep -r /api/users src > found.txt 2>&1',
    'cd src && grep a a.txt',
  ]) {
    assert.deepEqual(await attempt(shell(command)), [], command);
  }
  for (const command of [
    'grep S .env',
    'grep -rn S',
    'grep -rn S .',
    'grep o ../outside.txt',
    'grep o < ../outside.txt',
    'grep key $HOME/.snowpea/settings.json',
  ]) {
    assert.equal((await attempt(shell(command))).length, 1, command);
  }
});

test('leave to read a folder is none to change it, and arguments are judged by where they lead', async (t) => {
  const files = { 'a.txt': 'a', '../out/o.txt': 'o', '.git/hooks/sample': '' };
  const { sandbox, attempt } = await gated(t, { files, settings: { allowlist: ['^(cp|rm|mkdir|cat) '] } });
  symlinkSync('.git/hooks', join(sandbox.project, 'hooks'));
  await attempt(call('read_file', { path: '../out/o.txt' }), { allow: true, scope: 'session' });
  for (const command of ['cat ../out/o.txt', 'cp a.txt b.txt']) assert.deepEqual(await attempt(shell(command)), []);
  for (const command of [
    'rm ../out/o.txt',
    'cp a.txt -t../out',
    'mkdir -p ../new/deep/er',
    'cp a.txt hooks/pre-commit',
  ]) {
    assert.equal((await attempt(shell(command))).length, 1, command);
  }
});

test('after the third denial, the rest of that reply is neither asked about nor run', async (t) => {
  const { sandbox, attempt } = await gated(t);
  const calls = [...[1, 2, 3, 4].map((n) => shell(`touch ${n}`)), call('write_file', { path: 'a', content: 'a' })];
  assert.equal((await attempt({ calls: calls.flatMap((step) => step.calls) })).length, 3);
  assert.deepEqual(readdirSync(sandbox.project), []);
});

test("a script cannot change the mode under a terminal's feet", async (t) => {
  const { sandbox, session } = await gated(t);
  const { code, stderr } = await sandbox.turn('go', ['--resume', session.sessionId, '--mode', 'auto']);
  assert.equal(code, 2);
  assert.match(stderr, /open elsewhere/);
  assert.deepEqual(session.payloads('mode.changed'), []);
});

test('a key that the model streams in pieces is masked too', async (t) => {
  const key = 'sk-live-0123456789abcdef';
  const { sandbox } = await scripted(t, [{ text: `it is ${key}, or sk`, chunkSize: 9, chunkDelayMs: 60 }], { key });
  const deltas = (await sandbox.turn('go')).payloads('message.delta');
  assert.equal(deltas.map(({ text }) => text).join(''), 'it is [masked key], or sk');
});

test('writes that leave the project ask, and show where they land', async (t) => {
  const { sandbox, attempt } = await gated(t);
  mkdirSync(join(sandbox.root, 'elsewhere'));
  symlinkSync('../elsewhere', join(sandbox.project, 'link'));
  symlinkSync('../not-there-yet', join(sandbox.project, 'dangling'));
  const landings = {
    '../x': 'x',
    '../project-old/x': 'project-old/x',
    'link/new': 'elsewhere/new',
    dangling: 'not-there-yet',
    '~/x': 'user/x',
  };
  for (const [path, landing] of Object.entries(landings)) {
    const [question] = await attempt(call('write_file', { path, content: 'x' }));
    assert.ok(question.note.includes(`${join(sandbox.root, landing)},`), question.note);
    assert.equal(existsSync(join(sandbox.root, landing)), false);
  }
  assert.deepEqual(await attempt(call('write_file', { path: '..dots/inside.txt', content: 'x' })), []);
});

test('secrets and outside files ask in plan mode, for grep as for read_file', async (t) => {
  const { sandbox, attempt } = await gated(t, {
    mode: 'plan',
    files: { '.env': 'S=1', '../lib/a': 'a', '../lib/b': 'b' },
  });
  symlinkSync('.env', join(sandbox.project, 'innocent'));
  for (const path of ['.env', 'innocent', '../lib/a']) {
    assert.equal((await attempt(call('read_file', { path }))).length, 1, path);
    assert.equal((await attempt(call('grep', { pattern: '.', path }))).length, 1, path);
  }
  await attempt(call('read_file', { path: '../lib/a' }), { allow: true, scope: 'session' });
  assert.deepEqual(await attempt(call('read_file', { path: '../lib/b' })), []);
  assert.equal((await attempt(call('list_dir', { path: '..' }))).length, 1);
});

test('files that make code run later ask even in auto mode, every time', async (t) => {
  const { attempt } = await gated(t, { mode: 'auto', settings: { allowlist: ['tool:write_file'] } });
  for (const path of [
    '.git/hooks/pre-commit',
    '.GIT/config',
    '.mcp.json',
    '.mcp.json',
    '~/.snowpea/x',
    '.claude/settings.json',
  ]) {
    const [question] = await attempt(call('write_file', { path, content: '{}' }), { allow: true, scope: 'project' });
    assert.equal(question.scopeHint, null, path);
  }
  for (const target of ['.envrc', '"$HOME/.zshrc"', '$PWD/.git/hooks/x', 'a/../.git/hooks/x', '$DIR/.git/config']) {
    assert.equal((await attempt(shell(`echo x >> ${target}`))).length, 1, target);
  }
  assert.equal((await attempt(shell('cd "${HOME}/.snowpea" && echo x > AGENTS.md'))).length, 1);
  assert.deepEqual(await attempt(shell('echo x > ../anywhere')), []);
});

test('"don\'t ask again" keeps program and subcommand, or the exact command where that would cover too much', async (t) => {
  const { sandbox, session, attempt } = await gated(t);
  const hints = {
    'git status -s': 'git status *',
    'npm run lint -- --fix': 'npm run lint *',
    'ls -la | head -3': 'ls *, head *',
    'node -e 1': 'node -e 1',
    'rm -rf build': 'rm -rf build',
    'env ls': 'env ls',
    'gh auth status': 'gh auth status',
    'pytest --basetemp=tmp': 'pytest --basetemp=tmp',
    'git push origin': 'git push origin',
    'git -c a=b log': 'git -c a=b log',
    'for f in *; do ls $f; done': null,
  };
  for (const [command, hint] of Object.entries(hints)) assert.equal((await attempt(shell(command)))[0].scopeHint, hint);

  await attempt(shell('git status -s'), { allow: true, scope: 'project' });
  await attempt(shell('node -e 1'), { allow: true, scope: 'session' });
  for (const command of ['git status', 'node -e 1']) assert.deepEqual(await attempt(shell(command)), []);
  for (const command of ['git stash', 'git status-x', 'node -e 1 2'])
    assert.equal((await attempt(shell(command))).length, 1);
  const { allowlist } = JSON.parse(sandbox.read('.snowpea/settings.json'));
  assert.deepEqual(
    allowlist.map(({ pattern }) => pattern),
    ['^git status( .*)?$'],
  );

  await session.turn(`/allowlist remove ${allowlist[0].id}`);
  assert.equal((await attempt(shell('git status'))).length, 1);
});

test('plan mode denies writes and commands whatever the rules say, and the third denial ends the turn', async (t) => {
  const steps = [
    call('write_file', { path: 'a', content: 'a' }),
    shell('touch b'),
    call('git_commit', { message: 'm' }),
  ];
  const { sandbox } = await scripted(t, steps, { settings: { allowlist: ['tool:shell'] } });
  const { code, payloads } = await sandbox.turn('go', ['--mode', 'plan']);
  assert.equal(code, 4);
  assert.deepEqual(
    payloads('error').map((error) => error.code),
    ['mode_denied', 'mode_denied', 'mode_denied'],
  );
  assert.equal(payloads('turn.done')[0].reason, 'denied');
  assert.deepEqual(readdirSync(sandbox.project), []);
});

test('without a terminal a question is denied, shown with its warning, and gives exit 4', async (t) => {
  const { sandbox } = await scripted(t, [shell('rm -rf ../build \r\x1b[K'), { text: 'ok' }], {
    files: { '../build/a': 'a' },
  });
  const { code, stdout, stderr } = await sandbox.run(['-c', 'go']);
  assert.deepEqual([code, stdout], [4, 'ok\n']);
  assert.match(
    stderr,
    /shell risk=high timeout=300s\n {2}⚠ .*deletes .*\/build, outside the working tree\n {2}command: rm -rf/,
  );
  assert.doesNotMatch(stderr, /[\r\x1b]/);
  assert.equal(sandbox.read('../build/a'), 'a');
});

test('silence denies, and every decision is audited', async (t) => {
  const { sandbox } = await scripted(t, [shell('touch x'), { text: 'ok' }], {
    settings: { approvals: { timeoutSec: 0.05 } },
  });
  const session = await openSession(sandbox);
  await session.ended(await session.prompt('go'));
  const [{ requestId }] = session.payloads('approval.requested');
  assert.equal(session.payloads('error')[0].code, 'approval_timeout');
  await assert.rejects(session.client.call('approval.answer', { requestId, allow: true }), /already been answered/);
  const { ts, ...audit } = JSON.parse(sandbox.read(join(sandbox.home, 'logs/approvals.jsonl')));
  const { sessionId } = session;
  assert.deepEqual(audit, {
    format: 1,
    requestId,
    sessionId,
    tool: 'shell',
    decision: 'timeout',
    by: 'timeout',
    scope: 'once',
    unattended: false,
  });
  assert.deepEqual(readdirSync(sandbox.project), []);
});

test('a key is masked in output, errors, logs and model messages, and state is private', async (t) => {
  const key = 'sk-live-0123456789abcdef';
  const steps = [shell('env'), { status: 400, message: `Something is wrong with ${key}` }];
  const { sandbox, model } = await scripted(t, steps, { key });
  await sandbox.run(['setup', '--vendor', 'local', '--key', key]);
  const other = 'sk-ant-9876543210fedcba';
  const { stdout, stderr } = await sandbox.turn(`is ${key} valid?`, ['--mode', 'auto'], {
    env: { MINE: key, ANTHROPIC_API_KEY: other },
  });
  assert.match(stdout, /MINE=\[masked key\]/);
  assert.match(stderr, /wrong with \[(masked )?key\]/);
  const texts = [stdout, stderr, JSON.stringify(model.requests.map(({ body }) => body))];
  for (const name of readdirSync(sandbox.home, { recursive: true }) as string[]) {
    const stats = statSync(join(sandbox.home, name));
    if (!stats.isSocket()) assert.equal(stats.mode & 0o077, 0, name);
    if (stats.isFile() && name !== 'settings.json') texts.push(readFileSync(join(sandbox.home, name), 'latin1'));
  }
  for (const text of texts) assert.ok(!text.includes(key) && !text.includes(other));
});

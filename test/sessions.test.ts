import assert from 'node:assert/strict';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { heldText } from '../fixtures/model-server/index.ts';
import { openSession } from './support/rpc.ts';
import { isRunning, type Sandbox, until } from './support/sandbox.ts';
import { call, scripted, shell } from './support/scripted.ts';

const logOf = (sandbox: Sandbox, id: string) => join(sandbox.home, 'sessions', id, 'events.jsonl');
const echo = ({ messages }) => ({ text: `re: ${messages.at(-1).text}` });

test('a resumed session keeps its history, directory, mode and model; flags win', async (t) => {
  const { sandbox, model } = await scripted(t, echo);
  const { sessionId } = await sandbox.turn('one', ['--mode', 'auto', '--provider', 'local:first']);
  await sandbox.run(['daemon', 'stop']);
  await sandbox.turn('two', ['--resume', sessionId], { cwd: sandbox.root });
  assert.deepEqual(
    model.requests[1].messages.map(({ text }) => text),
    ['one', 're: one', 'two'],
  );
  const saved = async () =>
    (await sandbox.json(['session', 'list', '--include-closed'])).map((s) => [
      s.workdir,
      s.mode,
      s.model,
      s.lastPrompt,
    ]);
  assert.deepEqual(await saved(), [[sandbox.project, 'auto', 'first', 'two']]);
  await sandbox.turn('three', ['--resume', sessionId, '--mode', 'accept', '--provider', 'local:second']);
  assert.deepEqual(await saved(), [[sandbox.project, 'accept', 'second', 'three']]);
  assert.deepEqual(
    model.requests.map((request) => request.model),
    ['first', 'first', 'second'],
  );
});

test('a session whose directory has moved resumes with --cwd, and a mistyped vendor is refused', async (t) => {
  const { sandbox, model } = await scripted(t, echo, { files: { 'old/a': '' } });
  const { sessionId } = await sandbox.turn('one', ['--cwd', 'old']);
  renameSync(join(sandbox.project, 'old'), join(sandbox.project, 'new'));
  assert.match((await sandbox.turn('two', ['--resume', sessionId])).stderr, /old, which is gone.*--cwd/);
  assert.equal((await sandbox.turn('two', ['--resume', sessionId, '--cwd', 'new'])).code, 0);
  assert.equal((await sandbox.turn('three', ['--resume', sessionId, '--provider', 'antropic'])).code, 2);
  await sandbox.turn('three', ['--resume', sessionId]);
  assert.deepEqual([model.requests[2].model, /project\/new /.test(model.requests[2].system)], ['mock', true]);
});

test('a damaged log gives one warning, and every intact record loads', async (t) => {
  const { sandbox, model } = await scripted(t, echo);
  const { sessionId } = await sandbox.turn('one');
  const log = logOf(sandbox, sessionId);
  writeFileSync(log, readFileSync(log, 'utf8').replace('{"kind":"message.done"', `${'\0'.repeat(4096)}$&`));
  appendFileSync(log, '{"kind":"turn.started","sessionId":"');
  const second = await sandbox.turn('two', ['--resume', sessionId]);
  const third = await sandbox.turn('three', ['--resume', sessionId]);
  assert.equal((second.stderr + third.stderr).match(/damaged/g)?.length, 1);
  assert.deepEqual(
    model.requests[2].messages.map(({ text }) => text),
    ['one', 're: one', 'two', 're: two', 'three'],
  );
});

test('a log in the first stored format still opens, whole', async (t) => {
  const { sandbox, model } = await scripted(t, echo);
  sandbox.write(
    logOf(sandbox, 's-sample01'),
    readFileSync(new URL('../fixtures/stored/format-1/events.jsonl', import.meta.url)),
  );
  const { code, stderr } = await sandbox.turn('and now?', ['--resume', 's-sample01', '--cwd', '.']);
  assert.deepEqual([code, stderr, model.requests[0].model], [0, '', 'puppet']);
  assert.deepEqual(
    model.requests[0].messages.map(({ text, calls }) => text || calls![0].args.content),
    ['write hello', '안녕 🌱\n', 'Created hello.txt (1 line).', 'Done.', 'and now?'],
  );
  assert.equal((await sandbox.json(['session', 'list', '--include-closed']))[0].mode, 'auto');
});

test('a log from a newer version is refused and left untouched', async (t) => {
  const { sandbox } = await scripted(t, echo);
  const { sessionId } = await sandbox.turn('one');
  const newer = readFileSync(logOf(sandbox, sessionId), 'utf8').replace('"format":1', '"format":99');
  writeFileSync(logOf(sandbox, sessionId), newer);
  const { code, stderr } = await sandbox.turn('two', ['--resume', sessionId]);
  assert.equal(code, 2);
  assert.match(stderr, /newer snowpea/);
  assert.equal(readFileSync(logOf(sandbox, sessionId), 'utf8'), newer);
});

for (const how of ['interrupt', 'SIGKILL']) {
  test(`after ${how} in the second of three calls, each has one result and none runs again`, async (t) => {
    const commands = ['echo 1 >> ran', 'echo 2 >> ran; echo $$ > pid; exec sleep 300', 'echo 3 >> ran'];
    const { sandbox, model } = await scripted(
      t,
      [{ calls: commands.flatMap((command) => shell(command).calls) }, { text: 'ok' }],
      {
        vendor: 'anthropic',
      },
    );
    const session = await openSession(sandbox, { mode: 'auto' });
    const turnId = await session.prompt('go');
    const pid = await until(() => existsSync(join(sandbox.project, 'pid')) && Number(sandbox.read('pid')));
    t.after(() => isRunning(pid) && process.kill(pid));
    if (how === 'SIGKILL') {
      process.kill((await sandbox.json(['daemon', 'status'])).pid, 'SIGKILL');
      await session.client.closed;
    } else {
      await session.client.call('session.interrupt', { sessionId: session.sessionId });
      assert.equal(await session.ended(turnId), 'interrupted');
    }
    assert.equal((await sandbox.turn('next', ['--resume', session.sessionId])).code, 0);
    assert.deepEqual(
      model.requests[1].messages.map(({ role }) => role),
      ['user', 'assistant', 'tool', 'tool', 'tool', 'user'],
    );
    assert.equal(sandbox.read('ran'), '1\n2\n');
  });
}

test('prompts queue first in, first out, while commands answer at once', async (t) => {
  const text = heldText('working');
  const { sandbox, model } = await scripted(t, [{ text }, echo, echo]);
  const session = await openSession(sandbox);
  const turns = [await session.prompt('one'), await session.prompt('two'), await session.prompt('three')];
  assert.equal(await session.ended(await session.prompt('/tools')), 'complete');
  assert.deepEqual(
    session.payloads('turn.queued').map(({ position }) => position),
    [1, 2],
  );
  text.end();
  await session.ended(turns[2]);
  assert.deepEqual(
    model.requests[2].messages.map(({ text }) => text),
    ['one', 'working', 'two', 're: two', 'three'],
  );
});

test('an interrupt drops the queue, and every dropped prompt gets its own end', async (t) => {
  const { sandbox, model } = await scripted(t, [{ text: heldText('half a reply') }, echo]);
  const session = await openSession(sandbox);
  const turns = [await session.prompt('one'), await session.prompt('two'), await session.prompt('three')];
  await until(() => session.payloads('message.delta').length);
  await session.client.call('session.interrupt', { sessionId: session.sessionId });
  assert.deepEqual(await Promise.all(turns.map(session.ended)), ['interrupted', 'interrupted', 'interrupted']);
  assert.deepEqual(
    session.payloads('turn.dequeued').map(({ reason, queued }) => [reason, queued]),
    [
      ['dropped', 1],
      ['dropped', 0],
    ],
  );
  await session.turn('four');
  assert.deepEqual(
    model.requests[1].messages.map(({ text }) => text),
    ['one', 'four'],
  );
});

test('a turn outlives its terminal, and a new one joins it with the pending approval', async (t) => {
  const text = heldText('so far');
  const { sandbox } = await scripted(t, [{ text, ...shell('touch made') }, { text: 'done' }]);
  const first = await openSession(sandbox);
  const turnId = await first.prompt('go');
  await until(() => first.payloads('message.delta').length);
  first.socket.destroy();

  const second = await openSession(sandbox, { resume: first.sessionId, replay: true });
  assert.deepEqual(
    second.opened.events.slice(-2).map(({ kind }) => kind),
    ['turn.started', 'message.delta'],
  );
  text.end();
  await until(() => second.payloads('approval.requested').length);
  second.socket.destroy();

  const third = await openSession(sandbox, { resume: first.sessionId });
  await third.client.call('approval.answer', { requestId: third.opened.pendingApprovals[0].requestId, allow: true });
  assert.equal(await third.ended(turnId), 'complete');
  assert.ok(existsSync(join(sandbox.project, 'made')));
});

test('sessions are listed, deleted and cleared; live ones and other directories are kept', async (t) => {
  const { sandbox } = await scripted(t, echo);
  mkdirSync(join(sandbox.root, 'other'));
  const old = (await sandbox.turn('a private prompt')).sessionId;
  const elsewhere = (await sandbox.turn('elsewhere', ['--cwd', '../other'])).sessionId;
  const recent = (await sandbox.turn('recent')).sessionId;
  const live = await openSession(sandbox);
  await live.turn('live');
  const ids = async (...flags: string[]) =>
    (await sandbox.json(['session', 'list', ...flags])).map(({ sessionId }) => sessionId);

  assert.deepEqual(await ids(), [live.sessionId]);
  assert.deepEqual(await ids('--include-closed', '--workdir', '.'), [live.sessionId, recent, old]);
  assert.match((await sandbox.run(['session', 'delete', live.sessionId])).stderr, /is live/);
  assert.equal((await sandbox.run(['session', 'delete', '..'])).code, 2);
  assert.deepEqual(await sandbox.json(['session', 'delete', old]), { deleted: [old] });
  assert.equal(existsSync(logOf(sandbox, old)), false);
  assert.doesNotMatch(sandbox.read(join(sandbox.home, 'sessions', 'index.jsonl')), /private prompt/);
  assert.deepEqual(await sandbox.json(['session', 'clear']), { deleted: [recent], skipped: [live.sessionId] });
  assert.deepEqual((await sandbox.json(['session', 'clear', '--all'])).deleted, [elsewhere]);
});

test('a lost index is rebuilt from the logs', async (t) => {
  const { sandbox } = await scripted(t, [call('list_dir', {}), echo]);
  await sandbox.turn('one');
  const before = await sandbox.json(['session', 'list', '--include-closed']);
  await sandbox.run(['daemon', 'stop']);
  rmSync(join(sandbox.home, 'sessions', 'index.jsonl'));
  assert.equal(before.length, 1);
  assert.deepEqual(await sandbox.json(['session', 'list', '--include-closed']), before);
});

test('a session that cannot be saved fails before the model is asked', async (t) => {
  const { sandbox } = await scripted(t, []);
  sandbox.write(join(sandbox.home, 'sessions'), 'a file where the folder belongs');
  const { code, stderr } = await sandbox.turn('one');
  assert.equal(code, 1);
  assert.match(stderr, /^snowpea: Cannot save the session.*\n$/);
});

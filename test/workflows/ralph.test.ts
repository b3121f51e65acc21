import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { shell } from '../support/scripted.ts';
import { AUTO, type Cast, hang, interruptAtHang, project, report, said, taskOf } from './support.ts';

const PRD = '.snowpea/ralph/prd.json';
const story = (id: string, verify: string[], more = {}) => ({
  id,
  title: id,
  acceptance: ['It works.'],
  verify,
  ...more,
});
const approve = report({ verdict: 'APPROVE', feedback: 'Good.' });

test('a failing test goes through a failed verify and a rejected review to approval', async (t) => {
  const implement = (body: string) => shell(`echo 'module.exports = ${body}' | tee add.js`);
  let reviews = 0;
  const { sandbox, model } = await project(
    t,
    [
      [/^Plan/, report({ stories: [story('S1', ['node add.test.js'])] })],
      [/^Implement.*hard-coded/s, implement('(a, b) => a + b')],
      [/^Implement.*AssertionError/s, implement('() => 5')],
      [/^Implement/, implement('() => 4')],
      [/^Review/, () => (reviews++ ? approve : report({ verdict: 'REJECT', feedback: 'The sum is hard-coded.' }))],
    ],
    { files: { 'add.test.js': "require('assert').equal(require('./add.js')(2, 3), 5);\n" } },
  );
  const { code, stderr, sessionId, payloads } = await sandbox.turn('/ralph make the test pass', AUTO);
  assert.equal(code, 0, stderr);
  assert.match(sandbox.read('add.js'), /a \+ b/);
  assert.deepEqual(
    payloads('tool.result').map(({ ok }) => ok),
    [false, true, true],
  );
  assert.deepEqual(JSON.parse(sandbox.read(PRD)), {
    task: 'make the test pass',
    iteration: 3,
    allPassed: true,
    stories: [story('S1', ['node add.test.js'], { depends_on: [], independent: false, passed: true, note: '' })],
  });
  assert.match(sandbox.read('.snowpea/ralph/progress.md'), /has not passed.*REJECT.*Iteration 3.*APPROVE/s);

  await sandbox.turn('what happened?', ['--resume', sessionId]);
  assert.match(taskOf(model.requests.at(-1)!), /\/ralph make the test pass\nIt succeeded.*✓ S1/s);
});

test('it stops at its limit, guards the unfinished plan, and continues from it', async (t) => {
  const cast: Cast = [
    [/^Plan/, report({ stories: [story('A', ['test -f a']), story('B', ['test -f b'], { depends_on: ['A'] })] })],
    [/^Review/, approve],
  ];
  const { sandbox, started } = await project(t, cast, { settings: { ralph: { max_iterations: 2 } } });
  const stopped = await sandbox.turn('/ralph make files', AUTO);
  assert.equal(stopped.code, 1);
  assert.match(stopped.stderr, /Stopped after 2 iterations/);
  assert.deepEqual(
    [/id="A"/, /id="B"/].map((id) => started(id).length),
    [2, 0],
  );

  const saved = sandbox.read(PRD);
  const other = await sandbox.turn('/ralph something else', AUTO);
  assert.equal(other.code, 2);
  assert.match(other.stderr, /unfinished plan of another task, "make files"/);
  assert.equal(sandbox.read(PRD), saved);

  // B undoes A, which only the check before the review can notice.
  cast.push([/id="A"/, shell('touch a')], [/id="B"/, shell('rm a; touch b')]);
  const resumed = await sandbox.turn('/ralph make  files', AUTO);
  assert.equal(resumed.code, 0, resumed.stderr);
  assert.deepEqual(
    [/^Plan/, /^Implement.*id="A"/s, /^Review/].map((task) => started(task).length),
    [1, 4, 1],
  );
});

test('an unusable plan becomes one story, which needs a verdict, and words never approve', async (t) => {
  const cast: Cast = [
    [
      /^Plan/,
      report({ stories: [story('A', [], { depends_on: ['B'] }), story('B', [], { depends_on: ['A'] })] }),
      report({ stories: [story('A', []), story('A', [])] }),
      report({ stories: [story('A', [], { depends_on: ['Z'] })] }),
      report({ stories: [...'123456789'].map((id) => story(id, [])) }),
    ],
    [/^Decide/, report({ verdict: 'REJECT', feedback: 'Nothing was done.' })],
    [/^Review/, { text: 'I cannot APPROVE this.' }, { text: 'APPROVE' }],
  ];
  const { sandbox, model, started } = await project(t, cast, { settings: { ralph: { max_iterations: 1 } } });
  const rejected = await sandbox.turn('/ralph tidy up', AUTO);
  assert.equal(rejected.code, 1);
  assert.match(said(rejected.payloads), /no usable plan.*one story.*verifier rejected/s);
  assert.deepEqual([started(/^Plan/).length, started(/^Review/).length], [2, 0]);
  const { messages } = model.requests.findLast((request) => /^Plan/.test(taskOf(request)))!;
  assert.match(messages.map(({ text }) => text).join(), /circle.*id A twice.*depends on "Z".*at most 8/s);

  cast.unshift([/^Decide/, approve]);
  const unapproved = await sandbox.turn('/ralph', AUTO);
  assert.equal(unapproved.code, 1);
  assert.match(unapproved.stderr, /reviewer gave no verdict/);
  assert.equal(JSON.parse(sandbox.read(PRD)).allPassed, false);
});

test('a plan from elsewhere is validated, gated and verified again, and links lead nowhere', async (t) => {
  const { sandbox, model, started, exists } = await project(t, [[/^Review/, approve]], {
    settings: { ralph: { max_iterations: 1 } },
  });
  const refused = async (line: string, args: string[], code: number, message: RegExp) => {
    const result = await sandbox.turn(line, args);
    assert.match(result.stderr, message);
    assert.equal(result.code, code);
  };
  await refused('/ralph', AUTO, 2, /no plan to continue/);
  await refused('/ralph do it', ['--mode', 'plan'], 4, /plan mode does not allow/);
  assert.equal(exists('.snowpea'), false);

  sandbox.write(PRD, '{"task": "x", "stories": [{"id": "A"}]}');
  await refused('/ralph do it', AUTO, 2, /prd.json cannot be used: stories.0.title/);

  const claimed = { task: 'x', allPassed: true, stories: [story('A', ['touch ran; false'], { passed: true })] };
  sandbox.write(PRD, `\ufeff${JSON.stringify(claimed, null, 2).replaceAll('\n', '\r\n')}`);
  await refused('/ralph', [], 4, /was not allowed to run/);
  assert.equal(exists('ran'), false);
  assert.equal(model.requests.length, 0);
  await refused('/ralph', AUTO, 1, /Stopped after 1 iteration /);
  assert.equal(started(/^Review/).length, 0);

  sandbox.write('../outside.md', 'Mine.');
  rmSync(join(sandbox.project, '.snowpea/ralph/progress.md'));
  symlinkSync(join(sandbox.root, 'outside.md'), join(sandbox.project, '.snowpea/ralph/progress.md'));
  await refused('/ralph', AUTO, 2, /leads through a link/);
  assert.equal(sandbox.read('../outside.md'), 'Mine.');
});

test('an interrupt ends the implementer or the verify command, and the plan goes on later', async (t) => {
  const cast: Cast = [[/^Review/, approve]];
  const { sandbox, started } = await project(t, cast);
  cast.push(
    [/^Plan/, report({ stories: [story('A', [`test -f ready || { ${hang(sandbox)}; }`])] })],
    [/^Implement/, shell(`echo '{}' | tee ${PRD}; ${hang(sandbox)}`)],
  );
  await interruptAtHang(sandbox, '/ralph wait');
  assert.equal(JSON.parse(sandbox.read(PRD)).task, 'wait');
  cast.pop();
  const session = await interruptAtHang(sandbox, '/ralph');
  sandbox.write('ready', '');
  assert.equal(await session.ended(await session.prompt('/ralph')), 'complete');
  assert.equal(started(/^Plan/).length, 1);
});

test('a vendor that is down leaves no plan behind, and a shell that is switched off verifies nothing', async (t) => {
  const cast: Cast = [[/^Plan/, { status: 400, message: 'No credit.' }]];
  const { sandbox, exists } = await project(t, cast, { settings: { tools: { disabled_categories: ['terminal'] } } });
  const down = await sandbox.turn('/ralph do it', AUTO);
  assert.match(down.stderr, /Nothing was planned.*No credit/);
  assert.deepEqual([down.code, exists(PRD)], [1, false]);

  cast[0] = [/^Plan/, report({ stories: [story('A', ['touch ran'])] })];
  const off = await sandbox.turn('/ralph do it', AUTO);
  assert.match(off.stderr, /needs the shell, which is switched off/);
  assert.deepEqual([off.code, exists('ran')], [1, false]);
});

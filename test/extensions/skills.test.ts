import assert from 'node:assert/strict';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { createSandbox, until } from '../support/sandbox.ts';
import { call, scripted, shell } from '../support/scripted.ts';
import { heard, skill, writeAll } from './support.ts';

const ok = () => ({ text: 'Done.' });

test('every root is read, a later one wins, and no built-in command is shadowed', async (t) => {
  const sandbox = createSandbox(t);
  const roots = [
    sandbox.home,
    join(sandbox.home, 'plugins/kit'),
    join(sandbox.userHome, '.claude'),
    '.claude',
    '.snowpea',
  ];
  roots.forEach((root, level) => {
    for (let name = level; name < roots.length; name++) {
      sandbox.write(join(root, `skills/s${name}/SKILL.md`), skill(`description: level ${level}`));
    }
  });
  writeAll(sandbox, '.claude', {
    'commands/help.md': 'Not the help.',
    'commands/git/sync.md': '# Sync the branch\nPull, then push.',
    'agents/judge.md': skill('name: judge\ndescription: Judges\ntools: Read, Grep'),
    'skills/배포/skill.md': skill('description: 배포한다'),
  });
  const listed = await sandbox.json(['skill', 'list']);
  const row = (name: string) => listed.find((entry: any) => entry.name === name);
  assert.deepEqual(
    ['s0', 's1', 's2', 's3', 's4', 'kit:s4'].map((name) => `${row(name).source} ${row(name).summary}`),
    [
      'global level 0',
      'plugin:kit level 1',
      'global level 2',
      'project level 3',
      'project level 4',
      'plugin:kit level 1',
    ],
  );
  assert.deepEqual(
    ['judge', 'git:sync', '배포', 'kit', 'deep-interview'].map((name) => row(name).kind),
    ['agent', 'command', 'skill', 'plugin', 'skill'],
  );
  const commands = await sandbox.json(['commands', 'list']);
  const source = (name: string) => commands.find((entry: any) => entry.name === name)?.source;
  assert.deepEqual(['help', 'project:help', 's1', 'judge'].map(source), ['builtin', 'skill', 'plugin', undefined]);
  assert.match((await sandbox.run(['-c', '/help'])).stdout, /`\/git:sync`: Sync the branch/);
});

test('a skill runs as soon as it is written, with its arguments filled in', async (t) => {
  const { sandbox, model } = await scripted(t, ok);
  assert.equal((await sandbox.run(['-c', '/fix'])).code, 2);
  sandbox.write(
    '.claude/commands/fix.md',
    skill('arguments: [what, where]', 'All=$ARGUMENTS 0=$0 1=$ARGUMENTS[1] w=$where $7'),
  );
  await sandbox.run(['-c', `/FIX don't "a $0 b"`]);
  assert.match(heard(model.requests[0]), /All=don't "a \$0 b" 0=don't 1=a \$0 b w=a \$0 b \$7\n<\/skill>/);
  sandbox.write('.claude/commands/fix.md', 'Mend @notes.txt');
  sandbox.write('notes.txt', 'the notes');
  await sandbox.run(['-c', '/fix it'], { input: 'piped text' });
  assert.match(heard(model.requests[1]), /piped text[\s\S]*Mend @notes.txt\n\nARGUMENTS: it[\s\S]*the notes/);
  sandbox.write('.claude/skills/배포/SKILL.md', 'Ship it.');
  await sandbox.run(['-c', '/배포']);
  assert.match(heard(model.requests[2]), /Ship it/);
});

test('a broken file is named once with its reason, and the rest loads', async (t) => {
  const { sandbox, model } = await scripted(t, ok, {
    files: {
      '.claude/skills/open/SKILL.md': '---\nname: open\n',
      '.claude/skills/good/SKILL.md': skill('description: Good'),
    },
  });
  sandbox.write(join(sandbox.home, 'plugins/bad/plugin.json'), '{\n"name": }');
  const session = await openSession(sandbox);
  await session.turn('one');
  await session.turn('two');
  const notices = session.payloads('notice').map(({ message }) => message);
  assert.equal(notices.length, 2);
  assert.match(
    notices.join('\n'),
    /bad\/plugin.json, line 2[\s\S]*open\/SKILL.md was not loaded: its front matter has no closing/,
  );
  assert.match(model.requests[0]!.system, /- good: Good/);
  assert.match((await sandbox.run(['-c', '/open'])).stderr, /no closing ---/);
});

test("a project's links to secrets or to outside are not loaded, and a loop of links ends", async (t) => {
  const { sandbox, model } = await scripted(t, ok, { files: { '.env': 'HIDDEN=1', 'docs/real.md': 'Inside text' } });
  writeAll(sandbox, sandbox.root, { 'private.md': 'HIDDEN', 'away/SKILL.md': 'HIDDEN' });
  for (const folder of ['commands', 'skills']) mkdirSync(join(sandbox.project, '.claude', folder), { recursive: true });
  const links = {
    'commands/env.md': '../../.env',
    'commands/out.md': '../../../private.md',
    'commands/in.md': '../../docs/real.md',
    'commands/loop': '.',
    'skills/away': '../../../away',
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(sandbox.project, '.claude', path));
  const { stderr } = await sandbox.run(['-c', '/in']);
  for (const name of ['env.md', 'out.md', 'away'])
    assert.match(stderr, new RegExp(`${name} was not loaded: it is a link`));
  assert.match(heard(model.requests[0]), /Inside text/);
  assert.doesNotMatch(JSON.stringify(model.requests[0]!.body), /HIDDEN/);
});

test("the model loads a body and reads that skill's files unasked, but nothing else there", async (t) => {
  const script: any[] = [];
  const { sandbox, model } = await scripted(t, script);
  const folder = join(sandbox.home, 'skills/pdf');
  writeAll(sandbox, sandbox.home, {
    'skills/pdf/SKILL.md': skill('description: Fills forms\nuser-invocable: false', 'See forms.md for $0'),
    'skills/pdf/forms.md': 'Form facts',
    'skills/pdf/.env': 'HIDDEN=1',
    'skills/deploy/SKILL.md': skill('description: Ships\ndisable-model-invocation: true'),
  });
  symlinkSync('../../settings.json', join(folder, 'link.md'));
  const read = (name: string) => ({ name: 'read_file', args: { path: join(folder, name) } });
  script.push(
    call('skill', { name: 'pdf', args: 'tax' }),
    call('skill', { name: 'deploy' }),
    call('skill', { name: 'forms' }),
    { calls: ['forms.md', '.env', 'link.md'].map(read) },
    ok,
  );
  const { payloads } = await sandbox.turn('go');
  const results = payloads('tool.result').map(({ output, error }) => error ?? output);
  assert.match(model.requests[0]!.system, /- pdf: Fills forms/);
  assert.doesNotMatch(model.requests[0]!.system, /See forms|deploy/);
  assert.equal(results[0], `<skill name="pdf" folder="${folder}">\nSee forms.md for tax\n</skill>`);
  assert.match(results[1], /Only the user can start \/deploy/);
  assert.match(results[2], /no skill forms. These match:\n- pdf/);
  assert.match(results.join(), /Form facts/);
  assert.deepEqual(
    payloads('approval.requested').map(({ args }) => args.path),
    [join(folder, '.env'), join(folder, 'link.md')],
  );
  assert.match((await sandbox.run(['-c', '/pdf'])).stderr, /Only the model can use/);
});

test('the first request is small, and many skills stay within a budget', async (t) => {
  const { sandbox, model } = await scripted(t, ok);
  await sandbox.run(['-c', 'hi']);
  const bare = model.requests[0]!.bytes;
  assert.ok(bare < 10_000, `${bare} bytes`);
  for (let n = 0; n < 200; n++)
    sandbox.write(`.claude/skills/skill-${n}/SKILL.md`, skill(`description: ${'설명 words '.repeat(80)}`));
  await sandbox.run(['-c', 'hi']);
  assert.ok(model.requests[1]!.bytes < bare + 16_500);
  assert.equal(model.requests[1]!.system.match(/^- skill-\d+: 설명/gm)?.length, 200);
});

test('a change reaches an open session as a notice and a note, and the prefix stays', async (t) => {
  const { sandbox, model } = await scripted(t, ok, {
    files: { '.claude/skills/old/SKILL.md': skill('description: Old') },
  });
  const session = await openSession(sandbox);
  await session.turn('one');
  const told = (text: string) => until(() => session.payloads('notice').some(({ message }) => message.includes(text)));
  sandbox.write('.claude/skills/new/SKILL.md', skill('description: New'));
  await told('Loaded skill new');
  sandbox.write('.claude/skills/old/SKILL.md', '---\nhalf');
  await told('old/SKILL.md was not loaded');
  rmSync(join(sandbox.project, '.claude/skills/old'), { recursive: true });
  await session.turn('two');
  await session.turn('three');
  assert.equal(model.requests[2]!.system, model.requests[0]!.system);
  assert.deepEqual(heard(model.requests[2]).match(/<note>[^<]*/g), [
    '<note>New or changed skills:\n- new: New\nSkills that are gone: old',
  ]);
});

test("a skill's commands pass the gate, and arguments never become shell code unasked", async (t) => {
  const body = 'A !`echo $0` B !`echo "x $ARGUMENTS"`\n```!\ncat <<"END"\n$ARGUMENTS\nEND\n```\nSaid: $ARGUMENTS';
  const { sandbox, model } = await scripted(t, ok, {
    files: { '.claude/commands/say.md': skill('allowed-tools: Bash(echo:*)', body) },
  });
  assert.equal((await sandbox.turn('/say hi')).code, 4);
  assert.match(heard(model.requests[0]), /A Error: The user denied shell/);
  assert.equal((await sandbox.turn('/say hi there', ['--mode', 'auto'])).code, 0);
  assert.match(heard(model.requests[1]), /A hi B x hi there\nhi there\nSaid: hi there/);

  const session = await openSession(sandbox, { mode: 'auto' });
  const asked = await session.turn('/say $(touch\\ made);" !`touch made`', { allow: true });
  assert.deepEqual(
    asked.map(({ note }) => /shell characters/.test(note)),
    [true, true, true],
  );
  assert.match(
    heard(model.requests[2]),
    /A \$\(touch made\);" B x \$\(touch made\);" !`touch made`\n\$\(touch\\ made\);" !`/,
  );
  assert.equal(existsSync(join(sandbox.project, 'made')), false);
});

test('allowed-tools restricts one turn and leaves the tool list as it was', async (t) => {
  const write = (path: string) => call('write_file', { path, content: 'x' });
  const script = [
    shell('echo fine'),
    write('docs/a.md'),
    shell('echo a && touch b'),
    write('src/a.js'),
    ok,
    write('src/a.js'),
    ok,
  ];
  const { sandbox, model } = await scripted(t, script, {
    files: { '.claude/commands/look.md': skill('allowed-tools: Read, Bash(echo:*), Write(docs/**)') },
  });
  const session = await openSession(sandbox, { mode: 'auto' });
  await session.turn('/look');
  await session.turn('now write');
  assert.deepEqual(
    session.payloads('tool.result').map(({ ok }) => ok),
    [true, true, false, false, true],
  );
  assert.deepEqual(
    session.payloads('error').map(({ code }) => code),
    ['skill_denied', 'skill_denied'],
  );
  assert.deepEqual(model.requests[0]!.toolNames, model.requests.at(-1)!.toolNames);
});

test('/skill learn has the model write a skill that works at once', async (t) => {
  const path = '.snowpea/skills/release/SKILL.md';
  const { sandbox, model } = await scripted(t, [
    ok,
    call('write_file', { path, content: skill('description: Releases', 'Tag $0') }),
    ok,
    ok,
  ]);
  assert.match((await sandbox.run(['-c', '/skill learn'])).stderr, /nothing to learn from yet/);
  const session = await openSession(sandbox);
  await session.turn('release it');
  await session.turn('/skill learn ../up');
  assert.match(session.payloads('error')[0].message, /cannot name a skill/);
  assert.deepEqual(await session.turn('/skill learn release'), []);
  assert.match(
    heard(model.requests[1]),
    /^release it\nDone.\n\/skill learn release\n[\s\S]*Write .snowpea\/skills\/release\/SKILL.md/,
  );
  await session.turn('/release v2');
  assert.match(heard(model.requests[3]), /Tag v2/);
});

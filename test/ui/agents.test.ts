import assert from 'node:assert/strict';
import { test } from 'node:test';
import { heldText, type SeenRequest, type Step } from '../../fixtures/model-server/index.ts';
import { count, ctrl, KEYS, matchScreen, screenFrom, startUi, type Ui } from '../support/terminal.ts';

const usage = { inputTokens: 1200, outputTokens: 300 };
const delegating = (...jobs: [agent: string, task: string][]): Step => ({
  calls: jobs.map(([agent, task]) => ({ name: 'delegate_task', args: { agent, task } })),
  usage,
});

/** Gives each conversation its own steps, by a part of its first prompt. */
function byPrompt(steps: Record<string, Step[]>) {
  return ({ messages }: SeenRequest) =>
    Object.entries(steps)
      .find(([prompt]) => messages[0]!.text.includes(prompt))![1]
      .shift()!;
}

/** Times become 0s, with the columns kept; the gap that the banner's height decides is named. */
const timeless = (screen: string) =>
  screen
    .replace(/running · (\d+)s/g, (_, seconds) => `${' '.repeat(seconds.length - 1)}running · 0s`)
    .replace(/\(\d+s, /g, '(0s, ')
    .replace(/\n{4,}/, '\n\n(blank rows)\n\n');

const selected = (ui: Ui, text: string) =>
  ui.when(() => ui.screen().includes(text) && ui.cellAt(text).isInverse(), `${text} selected`);

for (const layout of ['inline', 'fullscreen']) {
  test(`${layout}: the panel lists agents, and Enter opens one without disturbing the turn`, async (t) => {
    const [work, check] = [heldText('Added the worktree '), heldText()];
    const { ui, model } = await startUi(
      t,
      byPrompt({
        'ship it': [
          delegating(
            ['explorer', 'Find the stories'],
            ['executor', 'Implement story IDE-004'],
            ['verifier', 'Check the tests'],
          ),
          { text: 'Shipped.', usage },
        ],
        'Find the': [{ text: 'In docs.', usage }],
        Implement: [
          { calls: [{ name: 'read_file', args: { path: 'docs/IDE-004.md' } }], usage },
          { text: work, usage },
        ],
        'Check the': [{ text: check, usage }],
      }),
      { args: [`--${layout}`], files: { 'docs/IDE-004.md': 'one\ntwo\n' }, rows: 30 },
    );
    assert.doesNotMatch(ui.screen(), /● main/);
    ui.press('ship it', KEYS.enter);
    await ui.sees(/↓ 300 tokens\n✳ verifier.*\n◯ 1 idle agent/);
    matchScreen(`agent-panel-${layout}`, timeless(screenFrom(ui, '› ship it')));

    ui.press(KEYS.down.repeat(3), KEYS.enter);
    await ui.sees('◆ Added the worktree');
    work.send('manager\x1b[2J and its tests.');
    await ui.sees('◆ Added the worktree manager and its tests.');
    matchScreen(`agent-view-${layout}`, timeless(screenFrom(ui, '╭')));

    check.end('They pass.');
    work.send(`\n\n${Array.from({ length: 60 }, (_, line) => `- line ${line + 1}\n`).join('')}`);
    await ui.sees(/line 60[\s\S]*2 idle agents/);
    ui.press(KEYS.pageUp.repeat(9));
    await ui.sees('› Implement story');
    ui.press(KEYS.down);
    await ui.stopsSeeing('› Implement story');
    ui.press(layout === 'inline' ? KEYS.escape : KEYS.enter);
    await ui.sees(/verifier finished: Check the tests[\s\S]*1 agent working…/);
    work.end();
    await ui.finishes('Shipped.');
    assert.ok(model.requests.every(({ aborted }) => !aborted));
    for (const once of ['› ship it', 'explorer finished', 'verifier finished', 'executor finished']) {
      assert.equal(count(ui.text(), once), 1, once);
    }
    assert.doesNotMatch(ui.text(), /╭|line 60|delegate_task/);

    ui.press('draft', ctrl('a'), 'a ');
    await ui.sees(/> a draft\n[\s\S]*3 idle agents/);
    ui.press(ctrl('k'), ctrl('u'), ctrl('a'), KEYS.down.repeat(5));
    await selected(ui, '◯ explorer');
    ui.press(KEYS.enter);
    await ui.sees(/◯ explorer · Find the stories +done[\s\S]*◆ In docs\./);
  });
}

test('approvals of two agents come one after another over an open agent, each with its name', async (t) => {
  const go = heldText();
  const touch = (name: string): Step[] => [
    { text: name === 'a' ? go : '', calls: [{ name: 'shell', args: { command: `touch ${name}` } }] },
    { text: 'Touched.' },
  ];
  let release = () => {};
  const opened = new Promise<void>((resolve) => (release = resolve));
  const script = byPrompt({
    both: [delegating(['executor', 'Make a'], ['test-engineer', 'Make b']), { text: 'Both made.' }],
    'Make a': touch('a'),
    'Make b': touch('b'),
  });
  const { ui, sandbox } = await startUi(t, async (request) => {
    if (request.messages[0]!.text.includes('Make b')) await opened;
    return script(request);
  });
  ui.press('both', KEYS.enter);
  await ui.sees('2 agents working…');
  ui.press(KEYS.down.repeat(3), KEYS.enter);
  await ui.sees('Esc back');
  release();
  await ui.sees(/Approval required · agent test-engineer[\s\S]*touch b[\s\S]*Enter confirm/);
  go.end();
  ui.press('y');
  await ui.sees(/Approval required · agent executor[\s\S]*touch a[\s\S]*Enter confirm/);
  ui.press('y');
  await ui.sees('◆ Touched.');
  ui.press('x');
  await ui.finishes(/Both made\.[\s\S]*> x\n/);
  assert.equal(sandbox.read('a') + sandbox.read('b'), '');
});

test('a $name is completed and announced before it is sent, and a team narrows the choice', async (t) => {
  const reply = heldText();
  const { ui } = await startUi(t, [{ text: reply }]);
  ui.press('$nobody fix it');
  await ui.sees('[delegate to nobody] (no such agent)\n> $nobody fix it');
  ui.press(ctrl('u'), '$HOME is unset');
  await ui.sees('─\n> $HOME is unset');
  ui.press(ctrl('u'), '$foo is undefined');
  await ui.sees('─\n> $foo is undefined');
  ui.press(ctrl('u'), '$Critic, look');
  await ui.sees('[delegate to Critic]\n');
  ui.press(ctrl('u'), '$exe');
  await ui.sees('❯  $executor');
  ui.press(KEYS.tab, 'review the queue');
  await ui.sees('[delegate to executor]\n> $executor review the queue');
  ui.press(KEYS.enter);
  await ui.sees(/1 agent working…[\s\S]*← 1 agent\n/);
  reply.end('It holds.');
  await ui.finishes('It holds.');

  ui.press('/team create delivery architect verifier', KEYS.enter);
  await ui.sees('● main · team delivery\n◯ 2 idle agents · architect, verifier');
  ui.press('$critic look');
  await ui.sees('[delegate to critic] (not in team delivery)');
});

test('the checklist shows around the item in hand while the turn runs', async (t) => {
  const items = Array.from({ length: 20 }, (_, index) => ({
    text: `step ${index + 1}`,
    status: index < 9 ? 'done' : index === 9 ? 'active' : 'pending',
  }));
  const reply = heldText();
  const { ui } = await startUi(t, [{ calls: [{ name: 'todo', args: { items } }], usage }, { text: reply }]);
  ui.press('work', KEYS.enter);
  await ui.sees(/9 of 20 done\n. \w+ing… /);
  assert.match(ui.screen(), /› work\n\n {2}✓ step 9\n {2}▸ step 10\n {2}○ step 11\n/);
  reply.end('Enough.');
  await ui.finishes('Enough.');
  assert.doesNotMatch(ui.text(), /step 10/);
});

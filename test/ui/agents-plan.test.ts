import assert from 'node:assert/strict';
import { test } from 'node:test';
import { heldText } from '../../fixtures/model-server/index.ts';
import { KEYS, matchScreen, openTerminal, screenFrom, startUi } from '../support/terminal.ts';

const OFFER = /Carry out this plan\?[\s\S]*Enter confirm/;

test('a plan is carried out only by choosing to, and typing on keeps planning', async (t) => {
  const write = { calls: [{ name: 'write_file', args: { path: 'made', content: 'x' } }] };
  const plans = ['Plan A.', 'Plan B.', 'Plan C.', 'Plan D.'].map((text) => ({ text }));
  const { ui, sandbox, model } = await startUi(t, [...plans, write, { text: 'Built.' }], { args: ['--mode', 'plan'] });
  ui.press('plan it', KEYS.enter);
  await ui.sees(OFFER);
  matchScreen('plan-offer', screenFrom(ui, '╭').split('╯')[0]!.concat('╯'));
  ui.press(KEYS.up, KEYS.enter);
  await ui.stopsSeeing(OFFER);

  ui.press('again', KEYS.enter, 'typed ahead');
  await ui.sees(/Plan B[\s\S]*Tab to answer · your draft is kept/);
  ui.press(KEYS.enter);
  await ui.sees(/Plan C[\s\S]*Enter confirm/);
  ui.press('yes, but smaller', KEYS.enter);
  await ui.sees(/Plan D[\s\S]*Enter confirm[\s\S]*plan mode on/);
  ui.press(KEYS.down, KEYS.enter);
  await ui.finishes(/Built\.[\s\S]*accept mode on/);
  assert.equal(sandbox.read('made'), 'x');
  const said = model.requests.at(-1)!.messages.map(({ text }) => text);
  assert.match(said.join('\n'), /^again$.*^typed ahead$.*^yes, but smaller$.*^Carry out the plan\.$/ms);
  assert.doesNotMatch(ui.screen(), /Carry out this plan/);
});

test('no plan is offered while a prompt is queued, after an interruption or on a replay', async (t) => {
  const first = heldText('Plan A.');
  const script = [{ text: first }, { text: heldText('Plan B') }, { text: 'Plan C.' }];
  const { ui, sandbox } = await startUi(t, script, { args: ['--mode', 'plan'] });
  ui.press('plan it', KEYS.enter, 'and more', KEYS.enter);
  await ui.sees('1 queued');
  first.end();
  await ui.sees('Plan B');
  ui.press(KEYS.escape);
  await ui.finishes('Interrupted');
  assert.doesNotMatch(ui.output(), /Carry out/);

  ui.press('once more', KEYS.enter);
  await ui.sees(OFFER);
  const next = openTerminal(t, sandbox);
  await next.sees('Press R');
  next.press('R', KEYS.enter);
  await next.sees(/Plan C[\s\S]*plan mode on/);
  assert.doesNotMatch(next.output(), /Carry out/);
});

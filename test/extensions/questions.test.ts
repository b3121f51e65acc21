import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { until } from '../support/sandbox.ts';
import { call, scripted } from '../support/scripted.ts';
import { KEYS, matchScreen, openTerminal, screenFrom, startUi } from '../support/terminal.ts';
import { heard } from './support.ts';

const options = [
  'SQLite (recommended): one file and no server, but only one writer at a time, which will do here',
  'Postgres',
];
const ask = (question: string, choices?: string[]) => call('ask_user', { question, options: choices });

test('/deep-interview asks through a menu: an option, free text, or no answer', async (t) => {
  const script = [
    ask('Where are notes kept?', options),
    ask('Give an example.'),
    ask('And sharing?', ['Yes']),
    { text: 'The spec.' },
  ];
  const { ui, model } = await startUi(t, script);
  ui.press('/deep-interview a notes app', KEYS.enter);
  await ui.sees('Enter answer');
  assert.match(heard(model.requests[0]), /The idea: a notes app/);
  matchScreen('question', screenFrom(ui, 'Waiting for').split('\n─')[0]!);
  ui.press(KEYS.down, KEYS.enter);
  await ui.sees(/type your answer.*\n.*Enter answer/);
  ui.press(KEYS.enter, '장보기 lisx', KEYS.backspace, 't', KEYS.enter);
  await ui.sees(/And sharing[\s\S]*Enter answer/);
  ui.press(KEYS.escape);
  await ui.finishes('The spec.');
  assert.match(heard(model.requests[3]), /answered: Postgres[\s\S]*answered: 장보기 list\n[\s\S]*chose not to answer/);
  assert.match(ui.text(), /Where are notes kept\?\n {2}The user answered: Postgres/);
});

test('keys typed ahead answer no question', async (t) => {
  const { ui, model } = await startUi(t, [ask('Go on?', ['Yes', 'No']), { text: 'Stopped.' }]);
  ui.press('go', KEYS.enter, 'ok');
  await ui.sees('Tab to answer · your draft is kept');
  ui.press('a', KEYS.enter, 'y');
  await ui.sees('> okay');
  ui.press(KEYS.tab, KEYS.down, KEYS.enter);
  await ui.finishes('Stopped.');
  assert.match(heard(model.requests[1]), /answered: No$/);
});

test('a question waits for a terminal that comes back', async (t) => {
  const { sandbox, model } = await scripted(t, [ask('Still there?', ['Yes']), { text: 'Good.' }]);
  const session = await openSession(sandbox);
  await session.prompt('go');
  await until(() => session.payloads('question.asked')[0]);
  session.socket.destroy();
  const ui = openTerminal(t, sandbox, { args: ['--resume', session.sessionId] });
  await ui.sees(/Still there[\s\S]*Enter answer/);
  ui.press(KEYS.enter);
  await ui.finishes('Good.');
  assert.match(heard(model.requests[1]), /answered: Yes/);
});

test('with nobody there the model is told so: at once under -c, and after a while when the terminal has left', async (t) => {
  const script = [ask('Which?'), { text: 'Assumed.' }];
  const { sandbox, model } = await scripted(t, [...script, ...script], {
    settings: { approvals: { timeoutSec: 0.05 } },
  });
  const { code, stdout } = await sandbox.run(['-c', 'go']);
  assert.deepEqual([code, stdout], [0, 'Assumed.\n']);
  const session = await openSession(sandbox);
  await session.prompt('go');
  await until(() => session.payloads('question.asked')[0]);
  session.socket.destroy();
  await until(() => model.requests.length === 4);
  for (const index of [1, 3]) assert.match(heard(model.requests[index]), /Nobody is there to answer/);
});

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { startModelServer } from '../../fixtures/model-server/index.ts';
import { createSandbox } from '../support/sandbox.ts';
import { KEYS, openTerminal, startUi } from '../support/terminal.ts';

test('among 2,000 saved sessions the picker lists the newest, and a long one replays only its end', async (t) => {
  const sandbox = createSandbox(t);
  const model = await startModelServer(t, [{ text: 'An answer.' }]);
  sandbox.writeSettings(model.settings());
  const { sessionId } = await sandbox.turn('the long one');
  await sandbox.run(['daemon', 'stop']);
  const logOf = (id: string) => join(sandbox.home, 'sessions', id, 'events.jsonl');
  const log = sandbox.read(logOf(sessionId));
  for (let copy = 1; copy < 2000; copy++) {
    const id = `s-${String(copy).padStart(8, '0')}`;
    const older = log.replace(/"ts":"\d{4}/g, '"ts":"2020').replaceAll('the long one', `copy ${copy}`);
    sandbox.write(logOf(id), older.replaceAll(sessionId, id));
  }
  const records = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  // Only a session's first turn sets the prefix.
  const turn = records
    .slice(records.findIndex(({ kind }) => kind === 'turn.started'))
    .filter(({ kind }) => kind !== 'prefix.set');
  let { seq } = records.at(-1);
  const repeats = Array.from({ length: 3000 }, () =>
    turn.map((record) => `${JSON.stringify({ ...record, seq: ++seq })}\n`),
  );
  sandbox.write(logOf(sessionId), log + repeats.flat().join(''));

  const ui = openTerminal(t, sandbox);
  await ui.ready();
  ui.press('/sessions', KEYS.enter);
  await ui.sees(/❯ .* the long one[\s\S]* 1\/200 /);
  ui.press(KEYS.enter, '!echo taken-$((1 + 1))', KEYS.enter);
  await ui.finishes('taken-2');
  assert.match(ui.text(), /The start of this session is not shown\n\n› the long one\n◆ An answer\./);
});

test('after many turns with long output, a key still costs one byte', async (t) => {
  const call = { name: 'shell', args: { command: "seq -f '%079g' 250" } };
  let turns = 0;
  const { ui } = await startUi(
    t,
    ({ messages }) => (messages.at(-1)!.role === 'tool' ? { text: `Finished ${++turns}.` } : { calls: [call] }),
    { args: ['--mode', 'auto', '--fullscreen'] },
  );
  ui.press(`again${KEYS.enter}`.repeat(30), 'a');
  await ui.finishes('Finished 30.');
  await ui.when(() => !ui.output().split('\x1b]2;').at(-1)!.startsWith('✳'));
  const from = ui.output().length;
  ui.press('b');
  await ui.sees('> ab');
  assert.equal(ui.output().slice(from), 'b');
});

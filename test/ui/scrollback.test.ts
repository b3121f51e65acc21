import assert from 'node:assert/strict';
import { test } from 'node:test';
import { heldText } from '../../fixtures/model-server/index.ts';
import { count, KEYS, startUi } from '../support/terminal.ts';

test('a long reply enters the scrollback once, below the history of the shell', async (t) => {
  const lines = Array.from({ length: 300 }, (_, index) => `reply line ${index}.`);
  const reply = heldText();
  const command = ['sh', '-c', 'seq -f "history %g." 40; exec "$NODE" "$SNOWPEA"'];
  const { ui } = await startUi(t, [{ text: reply }], { command });
  await ui.ready();
  ui.press('go', KEYS.enter);
  for (let sent = 0; sent < 300; ) {
    const batch = lines.slice(sent, sent + (sent < 20 ? 2 : 40));
    sent += batch.length;
    reply.send(batch.map((line) => `- ${line}\n`).join(''));
    await ui.sees(batch.at(-1)!);
  }

  const rows = ui.rows();
  const from = ui.output().length;
  await ui.when(() => count(ui.output().slice(from), 'tokens)') >= 3);
  const changed = ui.rows().filter((row, index) => row !== rows[index]);
  assert.ok(changed.every((row) => row.includes('tokens)')));
  assert.doesNotMatch(ui.output().slice(from), /reply line|─|mode on|ask anything/);

  reply.end();
  await ui.finishes('reply line 299.');
  assert.deepEqual(ui.text().match(/reply line \d+\./g), lines);
  assert.equal(ui.text().match(/^history \d+\.$/gm)!.length, 40);
  assert.doesNotMatch(ui.output(), /\x1b\[[23]J/);
});

for (const layout of ['--inline', '--fullscreen']) {
  test(`resizing during a reply leaves one banner, one input and the draft (${layout})`, async (t) => {
    const reply = heldText('First paragraph.\n\n');
    const { ui } = await startUi(t, [{ text: reply }], { args: [layout], columns: 120, rows: 50 });
    ui.press('go', KEYS.enter, 'my draft');
    await ui.sees('First paragraph.');
    for (const columns of [60, 120]) {
      reply.send(`Before ${columns}, ${'and on '.repeat(12)}it goes. `);
      await ui.sees(`Before ${columns}`);
      ui.resize(columns, 50);
      await ui.sees(new RegExp(`^> my draft\n─{${columns}}\n⏵⏵`, 'm'));
    }
    reply.end('Done.');
    await ui.finishes('Done.');
    for (const once of [
      '🌱 snowpea',
      '> my draft',
      'mode on',
      'Model:',
      'First paragraph.',
      'Before 60',
      'Before 120',
    ]) {
      assert.equal(count(ui.text(), once), 1, `${once}\n${ui.text()}`);
    }
    assert.equal(ui.text().match(/^─+$/gm)!.length, 3);
    assert.doesNotMatch(ui.text(), /tokens\)/);
  });

  test(`the layout recovers from a screen of five columns and three rows (${layout})`, async (t) => {
    const write = { name: 'write_file', args: { path: 'a.txt', content: '한글 line\n' } };
    const { ui } = await startUi(t, [{ calls: [write] }, { text: 'Written.' }], { args: [layout] });
    ui.press('go', KEYS.enter, '한글🌱');
    await ui.finishes('Written.');
    ui.resize(5, 3);
    await ui.sees(/^(⋮| ) 🌱$/m);
    ui.resize(80, 24);
    await ui.sees(/─{80}\n> 한글🌱\n─{80}\n⏵⏵ accept mode on\n─{80}\n.*Model:.*$/);
    assert.equal(count(ui.text(), '✚ Created a.txt (1 line)'), 1);
  });

  test(`the cursor stays at the caret after every frame of a stream (${layout})`, async (t) => {
    const reply = heldText('Start');
    const { ui } = await startUi(t, [{ text: reply }], { args: [layout] });
    ui.press('go', KEYS.enter, '한글a', KEYS.left);
    await ui.sees('Start');
    for (let line = 0; line < 30; line++) {
      reply.send(`\n- line ${line}.`);
      await ui.sees(`line ${line}.`);
      assert.deepEqual(ui.cursor(), { row: ui.rows().indexOf('> 한글a'), column: 6 });
    }
  });
}

for (const unicode of ['11', 'graphemes'] as const) {
  test(`table borders align around emoji, and Backspace takes whole symbols (Unicode ${unicode})`, async (t) => {
    const symbols = ['한', '⚠️', '👩‍💻', '🇰🇷'];
    const text = `| symbol | name |\n|---|---|\n${symbols.map((symbol) => `| ${symbol} | cell |\n`).join('')}\nEnd.`;
    const { ui } = await startUi(t, [{ text }], { unicode, rows: 40 });
    ui.press('go', KEYS.enter);
    await ui.finishes('End.');
    const borders = ui.rows().flatMap((row, index) => {
      const line = ui.term.buffer.active.getLine(index)!;
      const columns = Array.from({ length: 80 }, (_, column) => column).filter(
        (column) => line.getCell(column)!.getChars() === '│',
      );
      return row.includes('│') ? [columns.join()] : [];
    });
    assert.deepEqual(borders, new Array(5).fill(borders[0]));

    ui.press(...symbols);
    for (let left = symbols.length; left >= 0; left--) {
      await ui.when(() => ui.cursor().column === 2 + 2 * left);
      ui.press(KEYS.backspace);
    }
    await ui.sees('> ask anything');
  });
}

test('control sequences in output and replies never reach the terminal', async (t) => {
  const text = 'a\x1b[2Jb\x1b[?1049hc\x1b]52;c;aGk=\x07d\n\n10%\r100%\n';
  const script = [
    { calls: [{ name: 'shell', args: { command: 'cat noisy; exit 1' } }] },
    { text: `${text}\nEnd.`, chunkSize: 3 },
  ];
  const { ui } = await startUi(t, script, { files: { noisy: text }, args: ['--mode', 'auto'] });
  ui.press('go', KEYS.enter);
  await ui.finishes('End.');
  assert.doesNotMatch(ui.output(), /\x1b\[2J|\x1b\[\?1049h|\x1b]52/);
  assert.equal(count(ui.text(), 'abcd'), 2);
  assert.deepEqual(ui.text().match(/\S*0%$/gm), ['100%', '100%']);
});

test('a long line of code copies as one line, without indent or trailing spaces', async (t) => {
  const command = `echo ${'argument '.repeat(21)}end-it`;
  const { ui } = await startUi(t, [
    { text: `Run:\n\n\`\`\`sh\n${command}\n\`\`\`\n\nEnd.`, chunkSize: 20, chunkDelayMs: 10 },
  ]);
  ui.press('go', KEYS.enter);
  await ui.finishes('End.');
  assert.deepEqual(
    ui.copied().filter((line) => line.includes('argument')),
    [command],
  );
});

test('an idle screen writes nothing but the characters that are typed', async (t) => {
  const { ui } = await startUi(t, [{ text: 'Hello.' }]);
  ui.press('hi', KEYS.enter);
  await ui.finishes('Hello.');
  ui.press('a');
  await ui.sees('> a\n');
  const from = ui.output().length;
  for (const typed of ['ab', 'abc', 'abc한']) {
    ui.press(typed.at(-1)!);
    await ui.sees(`> ${typed}\n`);
  }
  assert.equal(ui.output().slice(from), 'bc한');
});

import '../../../test/support/force-color.ts';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { chunkSizes, cut, SYMBOLS, seeded, textOf } from '../../../test/support/text-samples.ts';
import { Pen } from '../pen.ts';
import { style } from '../theme.ts';
import { plainText, textWidth } from '../width.ts';
import { MarkdownStream, renderMarkdown } from './stream.ts';

const PREFIXES = { firstPrefix: '◆ ', restPrefix: '  ' };
const draw = (lines: string[], width = 40, prefixes = {}) =>
  renderMarkdown(lines.join('\n'), width, prefixes).map(plainText);

const PROSE = [
  ...SYMBOLS,
  ...[
    'word ',
    'several more words ',
    ' ',
    '\t',
    '\n',
    '\n',
    '\n\n',
    '\r\n',
    '\r',
    '\n  ',
    '\n    ',
    '\x1b[2J',
    '\x1b]52;',
  ],
  ...['*', '**', '_', '`', '~~', '[', '](http://a.b)', '<br>', '&amp;', '&#27;', '\\', '|'],
  ...[
    '\n# ',
    '\n- ',
    '\n  - ',
    '\n1. ',
    '\n- [x] ',
    '\n> ',
    '> ',
    '\n---\n',
    '\n===\n',
    '\n| a | b |\n|-|:-:|\n',
    '| c | 🌱 |\n',
  ],
];
const prose = textOf(PROSE, 60);
const markdown = textOf([...PROSE, '\n```\n', '\n```js\n', '\n  ```\n', '~~~', '/*', '*/'], 60);
const widths = fc.integer({ min: 1, max: 60 });

test('headings, rules and paragraphs, with one blank line between blocks', () => {
  assert.deepEqual(
    draw(['', 'Intro', '## Part ##', 'one', 'two', '', '', '***', 'Title', '===', '', '    a  *b*', ''], 12),
    [...['Intro', '', 'Part', 'one', 'two', '', '────────────', 'Title', '', '    a  *b*']],
  );
  assert.deepEqual(renderMarkdown('### a', 20), [style.bold('a')]);
  assert.deepEqual(renderMarkdown('**a\nb** c', 20), [style.bold('a'), `${style.bold('b')} c`]);
});

test('lists nest, hang their text and keep their numbers', () => {
  const source = [
    '9. first item wraps here',
    '  - two',
    '    - three',
    '10. next',
    'lazy',
    '',
    '    more',
    '- [ ] todo',
    '- [x] done',
    '-',
  ];
  assert.deepEqual(draw(source, 20), [
    ...[
      '9. first item wraps',
      '   here',
      '   ◦ two',
      '     ▪ three',
      '10. next',
      '    lazy',
      '',
      '    more',
      '☐ todo',
      '☑ done',
      '•',
    ],
  ]);
});

test('quotes hold other blocks', () => {
  assert.deepEqual(draw(['> a', '>', '> - b', '> > c', '', 'd']), ['│ a', '│', '│ • b', '│ │ c', '', 'd']);
});

test('code comes whole and bare, in a list too, while a quote keeps its bar', () => {
  const command = `echo ${'x'.repeat(195)}`;
  assert.deepEqual(
    draw(
      ['Run:', '```sh', `${command}  `, '', '```', '- a', '  ```', `  ${command}`, '  ```', '> ```', '> b'],
      20,
      PREFIXES,
    ),
    [...['◆ Run:', '```sh', command, '', '```', '  • a', '```', command, '```', '  │ ```', '  │ b']],
  );
  assert.equal(draw(['```', 'y'.repeat(10_000)])[1], 'y'.repeat(10_000));
});

test('a longer fence holds a shorter one', () => {
  assert.deepEqual(draw(['````md', '```', '# a', '```', '````', '# b']), [
    '````md',
    '```',
    '# a',
    '```',
    '````',
    '',
    'b',
  ]);
});

test('control sequences never pass, and a redrawn line shows its last state', () => {
  assert.deepEqual(renderMarkdown('a\x1b[2J\x1b]52;c;aGk=\x07b\r\n10%\r100%', 40), ['ab', '100%']);
});

test('code finishes line by line and lists item by item, but a table waits for its end', () => {
  const stream = new MarkdownStream(40);
  const frame = (delta: string) => {
    stream.push(delta);
    return [stream.takeFinished().map(plainText), stream.tail(3).map(plainText)];
  };
  assert.deepEqual(frame('```\na\nb'), [['```', 'a'], ['b']]);
  assert.deepEqual(frame('\n``'), [['b'], []]);
  assert.deepEqual(frame('`\n- c\n- d\n- **e'), [
    ['```', '• c'],
    ['• d', '• e'],
  ]);
  assert.deepEqual(frame('**\n\n|f|\n|-|\n|g|\n|wide'), [
    ['• d', '• e'],
    ['│ g    │', '│ wide │', '└──────┘'],
  ]);
  assert.equal(frame('|\n\n')[0]!.length, 7);
  assert.deepEqual(stream.end(), []);
});

test('a span that is still being written shows no markers', () => {
  const tail = (text: string) => {
    const stream = new MarkdownStream(40);
    stream.push(text);
    return stream.tail(1)[0];
  };
  assert.equal(tail('a **b c*'), `a ${style.bold('b c')}`);
  assert.equal(tail('a `b *c'), `a ${style.code('b *c')}`);
  assert.equal(tail('see [docs](https://exa'), 'see docs');
  assert.equal(tail('2*3 and *.ts'), '2*3 and *.ts');
});

test('what is unfinished follows a new width', () => {
  const stream = new MarkdownStream(40);
  stream.push('one two three');
  assert.deepEqual(stream.tail(5), ['one two three']);
  stream.resize(8);
  assert.deepEqual(stream.tail(5), ['one two', 'three']);
});

test('a giant paragraph finishes as it goes, with every word and style intact', () => {
  const stream = new MarkdownStream(80);
  stream.push('some **bold words** and `code here` '.repeat(2000));
  const finished = stream.takeFinished();
  const rest = stream.end();
  assert.ok(rest.length < 80);
  assert.equal([...finished, ...rest].map(plainText).join(' '), 'some bold words and code here '.repeat(2000).trim());
});

function assertStreamsLikeWhole(text: string, width: number, sizes: number[], every: number) {
  const stream = new MarkdownStream(width, PREFIXES);
  const lines: string[] = [];
  for (const [index, chunk] of cut(text, sizes).entries()) {
    stream.push(chunk);
    if (index % every === 0) lines.push(...stream.takeFinished());
    if (index % 2 === 0)
      for (const row of stream.tail(4)) assert.ok(textWidth(row) <= width && row.isWellFormed(), row);
  }
  assert.deepEqual([...lines, ...stream.end()], renderMarkdown(text, width, PREFIXES));
}

test('streamed text equals the whole, however it is cut and whenever lines are taken', () => {
  fc.assert(
    fc.property(markdown, widths, chunkSizes, fc.integer({ min: 1, max: 5 }), assertStreamsLikeWhole),
    seeded(300),
  );
});

test('so do lines of many kilobytes', () => {
  const long = fc
    .tuple(markdown, textOf([...SYMBOLS, ' ', '**a**', '`', '|'], 8), markdown)
    .map(([a, b, c]) => a + b.repeat(900) + c);
  fc.assert(
    fc.property(long, widths, chunkSizes, (text, width, sizes) =>
      assertStreamsLikeWhole(
        text,
        width,
        sizes.map((size) => size * 201),
        2,
      ),
    ),
    seeded(20),
  );
});

test('every line fits, closes its styles and holds no other control', () => {
  fc.assert(
    fc.property(
      prose.filter((text) => !/```|~~~/.test(text)),
      widths,
      (text, width) => {
        for (const line of renderMarkdown(text, width, PREFIXES)) {
          const pen = new Pen();
          pen.read(line);
          assert.ok(textWidth(line) <= width, line);
          assert.equal(pen.close(), '');
          assert.doesNotMatch(plainText(line), /[\0-\x1f\x7f-\x9f]/);
        }
      },
    ),
    seeded(500),
  );
});

test('absurd nesting and runs of delimiters still show their text', () => {
  for (const unit of [
    '>',
    '> ',
    '- ',
    '1. ',
    '*',
    '*a ',
    '**a',
    '_a ',
    '[',
    '[a](',
    '![',
    '`a``',
    '<a ',
    '~~a ',
    '|',
    '\\',
    ' ',
  ]) {
    assert.match(draw([`${unit.repeat(10_000)}end`], 80).join(''), /end$/);
  }
  assert.match(
    draw(
      Array.from({ length: 300 }, (_, depth) => `${'  '.repeat(depth)}- n${depth}`),
      80,
    ).join(''),
    /n299/,
  );
});

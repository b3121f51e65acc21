import '../../../test/support/force-color.ts';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { seeded, textOf } from '../../../test/support/text-samples.ts';
import { hyperlink, style } from '../theme.ts';
import { renderInline } from './inline.ts';

const { bold, italic, code, strike, link, dim } = style;

test('emphasis, code and escapes', () => {
  assert.equal(
    renderInline('**a** *b* `*c*` ~~d~~ \\*e'),
    `${bold('a')} ${italic('b')} ${code('*c*')} ${strike('d')} *e`,
  );
  assert.equal(renderInline('**a `b` _c_**'), bold(`a ${code('b')} ${italic('c')}`));
});

test('identifiers, arithmetic, ranges and HTML stay as written', () => {
  for (const text of [
    'snake_case_name',
    '2 * 3 * 4',
    '2**(n-1) + 3**(k)',
    '1~3, 5~7 &x',
    '<b>x</b><br>',
    'a[0][1]',
    '2**8 and 2**16',
    'a*b + c*d',
    'src/**/*.ts and lib/**/*.js',
    'src/*/a.ts and lib/*/b.ts',
    'pkg/__init__.py and __main__',
    'C:\\me\\.git\\_old',
    'C:\\Users',
  ]) {
    assert.equal(renderInline(text), text);
    assert.equal(renderInline(`${text} ~~x~~`), `${text} ${strike('x')}`);
  }
});

test('emphasis may touch a slash or end inside a word', () => {
  assert.equal(
    renderInline('**a**/**b** **API**s __c d__'),
    `${bold('a')}/${bold('b')} ${bold('API')}s ${bold('c d')}`,
  );
});

test('bold holds beside CJK particles and punctuation', () => {
  assert.equal(renderInline('**중요**입니다'), `${bold('중요')}입니다`);
  assert.equal(renderInline('これは**「重要」**です'), `これは${bold('「重要」')}です`);
  assert.equal(renderInline('**설정(config)**을 **`x`**와'), `${bold('설정(config)')}을 ${bold(code('x'))}와`);
  assert.equal(renderInline('**注意：**这里'), `${bold('注意：')}这里`);
});

test('entities are decoded once, outside code, and never into a control', () => {
  assert.equal(renderInline('&lt;a&gt; &amp;lt; &#54620;&#x21; `&lt;`'), `<a> &lt; 한! ${code('&lt;')}`);
  assert.equal(renderInline('&#27;[2J &#x9b; &#x202e; &#10; &nope;'), '&#27;[2J &#x9b; &#x202e; &#10; &nope;');
});

test('a link shows its address, and only web and mail addresses are clickable', () => {
  assert.equal(
    renderInline('[a.com](https://b.com/é)'),
    `${hyperlink(link('a.com'), 'https://b.com/%C3%A9')} ${dim('(https://b.com/é)')}`,
  );
  assert.equal(renderInline('see https://a.com.'), `see ${hyperlink(link('https://a.com'), 'https://a.com')}.`);
  assert.equal(renderInline('[x](file:///etc/passwd)'), `x ${dim('(file:///etc/passwd)')}`);
  assert.equal(renderInline('[src/a.ts](src/a.ts)'), 'src/a.ts');
});

test('text that skips the lexer comes out as if it had not', () => {
  const parts = [
    'a',
    'word',
    '한',
    '・',
    ' ',
    ' ',
    '*',
    '**',
    '**b**',
    '*i*',
    '`',
    '`c`',
    '_',
    '.',
    ':',
    '(',
    ')',
    '[',
    ']',
    '\\',
    '~',
    '&',
    '.\n',
    '-',
    '[l](http://a.b/c)',
    '!',
  ];
  fc.assert(
    fc.property(textOf(parts, 10), (text) => {
      // Nothing but the lexer handles strikethrough.
      assert.equal(`${strike('x')} y ${renderInline(`${text} z`)}`, renderInline(`~~x~~ y ${text} z`));
    }),
    seeded(2000),
  );
});

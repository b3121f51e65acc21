import '../../test/support/force-color.ts';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { languages } from 'sugar-high/lang';
import { SYMBOLS, seeded, textOf } from '../../test/support/text-samples.ts';
import { highlighterFor } from './highlight.ts';
import { style } from './theme.ts';
import { plainText, textWidth } from './width.ts';

function highlight(language: string, code: string) {
  let highlighter = highlighterFor(language);
  return code.split('\n').map((line) => {
    const { text, next } = highlighter(line);
    highlighter = next;
    return text;
  });
}

test('keywords, strings and comments are coloured in known languages only', () => {
  assert.deepEqual(highlight('TS', 'return "a"; // b'), [
    `${style.keyword('return')} ${style.string('"a"')}; ${style.dim('// b')}`,
  ]);
  assert.deepEqual(highlight('klingon', 'return "a"'), ['return "a"']);
  assert.deepEqual(highlight('diff', '+a\n-b'), [style.success('+a'), style.danger('-b')]);
});

test('a comment or string carries over to the next lines, and a stray quote does not', () => {
  assert.deepEqual(highlight('c', '/* a\n\nif\n*/ if').slice(2), [
    style.dim('if'),
    `${style.dim('*/')} ${style.keyword('if')}`,
  ]);
  assert.deepEqual(highlight('py', '"""a\nif"""\nif').slice(1), [style.string('if"""'), style.keyword('if')]);
  assert.equal(highlight('sh', "echo don't\nif")[1], style.keyword('if'));
  assert.equal(highlight('js', '// a ` and /*\nif')[1], style.keyword('if'));
});

test('highlighting never changes the text or splits a symbol', () => {
  const code = textOf([
    ...SYMBOLS,
    ' ',
    '\n',
    '/*',
    '*/',
    '//',
    '#',
    '"',
    "'",
    '`',
    '${',
    '}',
    '<a>',
    '</',
    '\\',
    'if',
    '"""',
  ]);
  fc.assert(
    fc.property(fc.constantFrom(...languages.map(({ id }) => id)), code, (language, text) => {
      const lines = highlight(language, text);
      assert.equal(plainText(lines.join('\n')), text);
      assert.deepEqual(lines.map(textWidth), text.split('\n').map(textWidth));
    }),
    seeded(400),
  );
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { htmlToMarkdown } from './markdown.ts';

const convert = (html: string) => htmlToMarkdown({ html, url: 'https://a.test/docs/page' });

const CASES = {
  'the site around the text is dropped': [
    '<title>T</title><nav>n</nav><svg><title>icon</title></svg><p>a<p hidden>h<script>s</script><aside>x</aside><footer>f',
    '# T\n\na',
  ],
  'a note inside the main part stays': ['<div>site</div><main><p>text</p><aside>note</aside></main>', 'text\n\nnote'],
  'an empty main part does not hide the page': ['<main></main><p>The text of the page.', 'The text of the page.'],
  'links are absolute and unaltered': [
    '<base href="/v2/"><a href="a_(b)">x </a>y <a href="#top">z</a> <a href="javascript:f()">j</a> <img src=i.png alt=I>',
    '[x](https://a.test/v2/a_%28b%29) y z j ![I](https://a.test/v2/i.png)',
  ],
  'words keep their spaces and signs': [
    '<b>a</b>\nb_c &lt;T&gt; &amp;lt; <code>x*y</code>',
    '**a** b_c <T> &lt; `x*y`',
  ],
  'code keeps its layout, inside a list too': [
    '<ol start=3><li>Run:<pre><code class="language-py">if a &lt; b:\n\n\n  <span>go</span>("```")\n</code></pre><li>b<ul><li>c</ul></ol>',
    '3. Run:\n\n   ````py\n   if a < b:\n\n\n     go("```")\n   ````\n4. b\n   - c',
  ],
  'tables keep their cells': [
    '<table><thead><tr><th></th><th>B</thead><tr><td><code>a|b|c</code><td><p>x<p><a href=/y>y</a></table>',
    '|  | B |\n| --- | --- |\n| `a\\|b\\|c` | x [y](https://a.test/y) |',
  ],
  'a table used for layout is read as blocks': ['<table><tr><td><h2>A</h2><td>b</table>', '## A\n\nb'],
  'the mark beside a heading is not part of it': ['<h2>Usage<a href="#usage">¶</a></h2>', '## Usage'],
  'deep nesting keeps its text': [`${'<div><b>'.repeat(2000)}deep`, '**deep**'],
};

for (const [name, [html, markdown]] of Object.entries(CASES)) test(name, () => assert.equal(convert(html!), markdown));

test('long lists and tables stay whole', () => {
  const numbers = Array.from({ length: 3000 }, (_, index) => index + 1);
  assert.equal(
    convert(`<ol>${numbers.map((n) => `<li>i${n}`).join('')}</ol>`),
    numbers.map((n) => `${n}. i${n}`).join('\n'),
  );
  assert.equal(
    convert(`<table>${numbers.map((n) => `<tr><td>${n}`).join('')}</table>`),
    numbers.map((n) => `| ${n} |${n === 1 ? '\n| --- |' : ''}`).join('\n'),
  );
});

test('no tangle of tags loses or reorders a word', () => {
  const names = 'p div b i a ul ol li table tr td pre code h2 blockquote br span'.split(' ');
  const tag = fc.constantFrom(...names.flatMap((name) => [`<${name} href=/x>`, `</${name}>`]));
  const property = fc.property(fc.array(fc.array(tag, { maxLength: 4 }), { maxLength: 30 }), (gaps) => {
    const html = gaps.map((tags, index) => `${tags.join('')} w${index}w `).join('');
    assert.deepEqual(convert(html).match(/w\d+w/g), html.match(/w\d+w/g));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

import { NodeHtmlMarkdown, type TranslatorConfigObject } from 'node-html-markdown';
import type { HtmlPage } from './convert.ts';
import { mainContent, type PageElement, type PageNode } from './main-content.ts';

/** The converter copies its whole output at every step, so it gets a page in pieces of about this size. */
const PIECE_SIZE = 4000;
const NEVER: [RegExp, string] = [/(?!)/g, ''];

const INLINE = /^(strong|i|em|del|s|code|br)$/;
const BLOCK = /^(h[1-6]|ul|ol|blockquote|hr|table)$/;
const PLAIN_BLOCK =
  /^(p|div|section|article|main|header|footer|aside|dl|dt|dd|figure|figcaption|caption|details|summary|address|form|fieldset|center|li|tr|td|th)$/;
const SPACE_AT_BLOCK = / ?(<\/?(?:div|h\d|ul|ol|li|blockquote|hr|br|table|tr|td|pre)\b[^>]*>) ?/g;

/** What surrounds an element's content in Markdown. It travels URL-encoded, so the converter's parser sees no quotes. */
const marked = (tag: string, before: string, after = ''): string =>
  `<${tag} before="${encodeURIComponent(before)}" after="${encodeURIComponent(after)}">`;
const marks = (node: { getAttribute(name: string): string | undefined }): string[] =>
  ['before', 'after'].map((name) => decodeURIComponent(node.getAttribute(name) ?? ''));
const flat = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The library's own rules pad every cell, rewrite `_` in URLs, restart long lists and reflow code inside them. */
const translators: TranslatorConfigObject = {
  pre: ({ node }) => ({ content: marks(node)[0] }),
  a: {
    postprocess: ({ node, content }) =>
      content.trim() && content.replace(/\S(.*\S)?/s, (label) => marks(node).join(flat(label))),
  },
  li: {
    surroundingNewlines: 1,
    postprocess({ node, content }) {
      const [marker = ''] = marks(node);
      return content.trim() && marker + content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`);
    },
  },
  table: { surroundingNewlines: 2 },
  tr: { surroundingNewlines: 1, postprocess: ({ node, content }) => marks(node).join(content) },
  'td,th': {
    surroundingNewlines: false,
    preserveIfEmpty: true,
    postprocess: ({ content }) => ` ${flat(content).replaceAll('|', '\\|')} |`,
  },
};

// Nothing is escaped: a model reads this, and `snake\_case` would end up in its code.
const converter = new NodeHtmlMarkdown(
  { globalEscape: NEVER, lineStartEscape: NEVER, maxConsecutiveNewlines: 0 },
  translators,
);

/** An element ready for the converter: `open` and `close` are tags that it knows, or nothing. */
interface Prepared {
  open: string;
  close: string;
  children: (Prepared | string)[];
  size: number;
}

export function htmlToMarkdown({ html, url }: HtmlPage): string {
  const { title, base, content } = mainContent(html.toWellFormed());
  const body = convert(prepare(content, URL.parse(base ?? '', url)?.href ?? url));
  return /^# /m.test(body) || !body || !flat(title) ? body : `# ${flat(title)}\n\n${body}`;
}

/** `opening` is the tag that a list or table chose for this child. */
function prepare(element: PageElement, base: string, opening?: string): Prepared {
  const { tag, attributes, size } = element;
  const open = opening ?? openingTag(element, base);
  const close = open && !/^<[bh]r>/.test(open) ? `</${/\w+/.exec(open)}>` : '';
  if (tag === 'pre') return { open, close, children: ['.'], size: Math.min(size, PIECE_SIZE) };
  if (isPermalink(element)) return { open: '', close: '', children: [], size };
  if (tag === 'img') return { open, close, children: open ? [escapeText(attributes.alt ?? '')] : [], size };
  let number = Number.parseInt(attributes.start ?? '', 10);
  if (Number.isNaN(number)) number = 1;
  let rows = 0;
  const openingOf = (child: PageElement): string | undefined => {
    if (child.tag === 'li') return marked('li', tag === 'ol' ? `${number++}. ` : '- ');
    if (isCell(child) && open.startsWith('<tr')) return '<td>';
    if (child.tag !== 'tr' || open !== '<table>') return undefined;
    return marked('tr', '|', rows++ === 0 ? `\n|${' --- |'.repeat(child.children.filter(isCell).length)}` : '');
  };
  const children = element.children.map((child) =>
    typeof child === 'string' ? escapeText(child) : prepare(child, base, openingOf(child)),
  );
  return { open, close, children, size };
}

const isPermalink = ({ attributes, children }: PageElement): boolean =>
  Boolean(attributes.href?.includes('#')) && /^[#¶§]$/.test(children.join('').trim());
const isCell = (node: PageNode): boolean => typeof node !== 'string' && /^t[dh]$/.test(node.tag);
const escapeText = (text: string): string => text.replace(/\s+/g, ' ').replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function openingTag(element: PageElement, base: string): string {
  const { tag, attributes, holdsBlocks } = element;
  if (tag === 'pre') return marked('pre', fenced(element));
  if (tag === 'a' || tag === 'img') {
    const target = absolute(tag === 'a' ? attributes.href : attributes.src, base);
    return target && !holdsBlocks ? marked('a', tag === 'a' ? '[' : '![', `](${target})`) : '';
  }
  if (PLAIN_BLOCK.test(tag) || (tag === 'table' && holdsBlocks)) return '<div>';
  if (tag === 'b') return holdsBlocks ? '' : '<strong>';
  return BLOCK.test(tag) || (INLINE.test(tag) && !holdsBlocks) ? `<${tag}>` : '';
}

/** Nothing for a link within the page, or one that cannot be fetched. */
function absolute(reference: string | undefined, base: string): string | undefined {
  const url = reference && !reference.startsWith('#') ? URL.parse(reference, base) : null;
  if (!url || !/^(https?|mailto):$/.test(url.protocol)) return undefined;
  return Object.assign(url, { username: '', password: '' }).href.replaceAll('(', '%28').replaceAll(')', '%29');
}

function fenced(pre: PageElement): string {
  const lines = codeIn(pre).replace(/\r\n?/g, '\n');
  // The converter's time grows with the square of a run of empty lines.
  const code = lines
    .replace(/\n{20,}/g, '\n\n')
    .replace(/^\n/, '')
    .trimEnd();
  const classes = [pre, ...pre.children].map((node) => (typeof node === 'string' ? '' : node.attributes.class));
  const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes.join(' '))?.[1] ?? '';
  const fence = '`'.repeat((code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1);
  return code && `${fence}${language}\n${code}\n${fence}`;
}

/** Highlighters end a line with a newline, a `br` or a `div`. */
function codeIn(node: PageNode): string {
  if (typeof node === 'string') return node;
  const text = node.children.map(codeIn).join('');
  return node.tag === 'br' || (node.tag === 'div' && !text.endsWith('\n')) ? `${text}\n` : text;
}

const serialize = (node: Prepared | string): string =>
  typeof node === 'string' ? node : node.open + node.children.map(serialize).join('') + node.close;

const translate = (nodes: (Prepared | string)[]): string =>
  converter.translate(nodes.map(serialize).join('').replace(/ {2,}/g, ' ').replace(SPACE_AT_BLOCK, '$1')).trim();

function convert(element: Prepared): string {
  const whole =
    element.size <= PIECE_SIZE || (/^<(li|tr|blockquote)/.test(element.open) && element.size <= 25 * PIECE_SIZE);
  if (whole) return translate([element]);
  const pieces: string[] = [];
  let waiting: (Prepared | string)[] = [];
  let size = 0;
  const flush = (): void => {
    if (waiting.length > 0) pieces.push(translate(waiting));
    waiting = [];
    size = 0;
  };
  for (const child of element.children) {
    const large = typeof child !== 'string' && child.size > PIECE_SIZE;
    const startsBlock = typeof child !== 'string' && /^<(div|pre|h\d|li|tr|br)/.test(child.open);
    // A piece ends between blocks where it can, since its end reads as one.
    if (large || size > (startsBlock ? 1 : 4) * PIECE_SIZE) flush();
    if (large) pieces.push(convert(child));
    else {
      waiting.push(child);
      size += typeof child === 'string' ? child.length : child.size;
    }
  }
  flush();
  return pieces.filter(Boolean).join(/^<(table|ul|ol)/.test(element.open) ? '\n' : '\n\n');
}

import type { MarkedToken, Token } from 'marked';
import { loadMarked } from '../libraries.cjs';
import { hyperlink, style } from '../theme.ts';
import { plainText } from '../width.ts';
import { decodeEntities, ENTITY } from './entities.ts';

/** Whatever the lexer might turn into something other than the same text. */
const MARKUP = new RegExp(
  String.raw`\x60|\*(?! )|(?<![A-Za-z\d])_|~~|\]\(|\\[!-/:-@[-\x60{-~\n]|<(?:br|BR|[\w+.-]+:)|@[\w-]+\.|://|www\.|${ENTITY.source}`,
);
const LETTER = String.raw`[A-Za-z\d\u3041-\u3096\u30a1-\u30fa\u4e00-\u9fff\uac00-\ud7a3]`;
/** Code, emphasis and links in forms that mean the same in any context: most of what a reply holds. */
const SIMPLE_SPAN = new RegExp(
  [
    String.raw`(?<![\x60\\])\x60(?<code>[^\x60\n ](?:[^\x60\n]*[^\x60\n ])?)\x60(?!\x60)`,
    String.raw`(?<![*\\A-Za-z\d])(?<stars>\*\*?)(?<inner>${LETTER}[^*\x60\n<[]*)(?:(?<=${LETTER})\k<stars>(?!\*)|(?<=[.:!?)])\k<stars>(?![^ \n]))`,
    String.raw`(?<![!\\])\[(?<label>[^[\]\\\n<]+)\]\((?<address>[\w:/.#?=%+-]+)\)`,
  ].join('|'),
  'g',
);
const CJK = String.raw`[\u2e80-\ud7a3\uf900-\ufaff\uff00-\uffef]`;
const BOLD = /\*\*([^\s*](?:[^*]*[^\s*\\])?)\*\*/g;
const HAS_CJK = new RegExp(CJK);
/** Sanitised text never holds it, and the lexer takes it for a letter. */
const FILLER = '\x01';
/** The lexer's time grows with the square of the delimiters, and no real sentence has this many. */
const MOST_DELIMITERS = 300;
const DELIMITERS = /[*_~[(<`]/g;
/** Tested on a span with the character before it. */
const NO_EMPHASIS = /^(?:[A-Za-z\d]\*+[A-Za-z\d(]|\/\*+[/.]|.__[a-z][a-z\d_]*__$)/s;
const WINDOWS_PATH = /\b[A-Z]:(?:\\\S*)?$/;
const LONGEST_PATH = 260;
/** A link is repeated on every row that its text wraps to. */
const LONGEST_ADDRESS = 2000;

/** Styles sanitised text. `<br>` becomes a newline only in a table cell, which has no other way to say so. */
export function renderInline(text: string, inCell = false): string {
  if (!MARKUP.test(text)) return text;
  const simple = renderSimpleSpans(text);
  if (simple !== undefined) return simple;
  if ((text.match(DELIMITERS)?.length ?? 0) > MOST_DELIMITERS) return text;
  return renderTokens(loadMarked().Lexer.lexInline(freeBoldInCjk(text)), inCell).replaceAll(FILLER, '');
}

/** Spares most text the lexer, which costs 20 ms to load and warm up. Gives up on anything that needs it. */
function renderSimpleSpans(text: string): string | undefined {
  let rendered = '';
  let done = 0;
  SIMPLE_SPAN.lastIndex = 0;
  for (let span = SIMPLE_SPAN.exec(text); span; span = SIMPLE_SPAN.exec(text)) {
    const before = text.slice(done, span.index);
    const { code, stars, label, inner = label ?? '', address = '' } = span.groups ?? {};
    if (MARKUP.test(before) || MARKUP.test(inner)) return undefined;
    if (code) rendered += before + style.code(code);
    else if (label) rendered += before + labelledLink(label, address);
    else rendered += before + (stars === '*' ? style.italic(inner) : style.bold(inner));
    done = SIMPLE_SPAN.lastIndex;
  }
  const rest = text.slice(done);
  return MARKUP.test(rest) ? undefined : rendered + rest;
}

/** CommonMark wants a space beside bold that starts or ends in punctuation, and these scripts put none there. */
function freeBoldInCjk(text: string): string {
  if (!HAS_CJK.test(text)) return text;
  return text.replace(BOLD, (bold, inner: string, index: number) =>
    HAS_CJK.test(text.slice(Math.max(0, index - 1), index + bold.length + 1)) ? `**${FILLER}${inner}${FILLER}**` : bold,
  );
}

function renderTokens(tokens: Token[], inCell: boolean): string {
  let rendered = '';
  let before = '';
  for (const token of tokens as MarkedToken[]) {
    rendered += renderAsWritten(token, before, inCell) ?? renderToken(token, inCell);
    before = (before + token.raw).slice(-LONGEST_PATH);
  }
  return rendered;
}

/** What CommonMark takes for markup in a product, a glob, a Python name or a Windows path keeps its characters. */
function renderAsWritten(token: MarkedToken, before: string, inCell: boolean): string | undefined {
  if (token.type === 'escape') return WINDOWS_PATH.test(before) ? token.raw : undefined;
  if (token.type !== 'strong' && token.type !== 'em') return undefined;
  if (!NO_EMPHASIS.test((before.at(-1) ?? ' ') + token.raw)) return undefined;
  const mark = token.raw.slice(0, token.type === 'em' ? 1 : 2);
  return mark + renderTokens(token.tokens, inCell) + mark;
}

function renderToken(token: MarkedToken, inCell: boolean): string {
  switch (token.type) {
    case 'strong':
      return style.bold(renderTokens(token.tokens, inCell));
    case 'em':
      return style.italic(renderTokens(token.tokens, inCell));
    case 'del': {
      // Single tildes are ranges and home directories: `1~3, 5~7`.
      const inner = renderTokens(token.tokens, inCell);
      return token.raw.startsWith('~~') ? style.strike(inner) : `~${inner}~`;
    }
    case 'codespan':
      return style.code(token.text);
    case 'link':
    case 'image':
      return /^!?\[/.test(token.raw)
        ? labelledLink(renderTokens(token.tokens, inCell), decodeEntities(token.href))
        : clickable(token.text, token.href);
    case 'escape':
      return token.text;
    case 'br':
      return '\n';
    case 'html':
      return inCell && /^<br ?\/?>$/i.test(token.raw) ? '\n' : token.raw;
    default:
      return decodeEntities(token.raw);
  }
}

/** The address is always in sight, so a link cannot pass for another. */
function labelledLink(label: string, address: string): string {
  const link = clickable(label || address, address);
  const repeats = label === '' || address === '' || plainText(label) === address.replace(/^mailto:/i, '');
  return repeats ? link : `${link} ${style.dim(`(${address})`)}`;
}

function clickable(label: string, address: string): string {
  if (!/^(https?:\/\/|mailto:)/i.test(address) || address.length > LONGEST_ADDRESS) return label;
  return hyperlink(style.link(label), address.replaceAll(FILLER, '').replace(/[^!-~]+/g, encodeURI));
}

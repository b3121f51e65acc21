import type { MarkedToken, Token, Tokens } from 'marked';
import { loadMarked } from '../libraries.cjs';
import { hyperlink, style } from '../theme.ts';
import { plainText } from '../width.ts';
import { decodeEntities, ENTITY } from './entities.ts';

/** Whatever the lexer might turn into something other than the same text. */
const MARKUP = new RegExp(
  String.raw`\x60|\*(?! )|(?<![A-Za-z\d])_|~~|\]\(|\\[!-/:-@[-\x60{-~\n]|<(?:br|[\w+.-]+:)|@[\w-]+\.|://|www\.|${ENTITY.source}`,
  'i',
);
/** Code, bold and italic that mean the same in any context: most of what a reply holds. */
const SIMPLE_SPAN =
  /(?<![`\\])`([^`\n ](?:[^`\n]*[^`\n ])?)`(?!`)|(?<![*\\])(\*\*?)([\w\u3040-\ud7a3][^*`\n]*?)(?:(?<=[A-Za-z\d\u3040-\ud7a3])\2(?!\*)|(?<=[.:!?)])\2(?![^ \n]))/g;
const CJK = String.raw`[\u2e80-\ud7a3\uf900-\ufaff\uff00-\uffef]`;
const BOLD = /\*\*([^\s*](?:[^*]*[^\s*\\])?)\*\*/g;
const HAS_CJK = new RegExp(CJK);
/** Sanitised text never holds it, and the lexer takes it for a letter. */
const FILLER = '\x01';
/** The lexer's time grows with the square of the delimiters, and no real sentence has this many. */
const MOST_DELIMITERS = 300;
const DELIMITERS = /[*_~[(<`]/g;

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
    const inner = span[3] ?? '';
    if (MARKUP.test(before) || MARKUP.test(inner)) return undefined;
    rendered += before + (span[1] ? style.code(span[1]) : span[2] === '*' ? style.italic(inner) : style.bold(inner));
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
  for (const token of tokens) rendered += renderToken(token as MarkedToken, inCell);
  return rendered;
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
      return renderLink(token, inCell);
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
function renderLink(token: Tokens.Link | Tokens.Image, inCell: boolean): string {
  const written = /^!?\[/.test(token.raw);
  const address = (written ? decodeEntities(token.href) : token.href).replaceAll(FILLER, '');
  const label = (written ? renderTokens(token.tokens, inCell) : token.text) || address;
  const opens = /^(https?:\/\/|mailto:)/i.test(address) && address.length <= 2000;
  const link = opens ? hyperlink(style.link(label), address.replace(/[^!-~]+/g, encodeURI)) : label;
  const shown = !written || address === '' || plainText(label) === address.replace(/^mailto:/i, '');
  return shown ? link : `${link} ${style.dim(`(${address})`)}`;
}

import { Lexer, type Token, type Tokens } from 'marked';
import { head } from '../tools/bounds.ts';

/** About four minutes of speech, and the most that a speech server takes. */
export const MAX_SPOKEN_CHARS = 4096;
/** Enough for that much prose between long blocks of code. */
const MAX_READ_CHARS = 30_000;
/** The lexer recurses once for each level. */
const DEEP_NESTING = /^ *(?:> ?|[*+-] |\d+[.)] ){20,}/gm;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ' };

const sentence = (text: string): string =>
  /[\p{L}\p{N})]$/u.test(text.trim()) ? `${text.trim()}.\n` : `${text.trim()}\n`;
const read = (tokens: Token[] = []): string => tokens.map(words).join('');

function words(token: Token): string {
  switch (token.type) {
    case 'code':
      return 'Code block.\n';
    case 'table':
      return [token.header, ...token.rows]
        .map((row: Tokens.TableCell[]) => sentence(row.map(({ tokens }) => read(tokens)).join(', ')))
        .join('');
    case 'list':
      return token.items
        .map((item: Tokens.ListItem) => item.tokens.map((part) => sentence(words(part))).join(''))
        .join('');
    case 'heading':
    case 'paragraph':
      return sentence(read(token.tokens));
    case 'html':
      return token.text.replace(/<[^<>]*>/g, ' ');
    case 'br':
      return ' ';
    default:
      return 'tokens' in token && token.tokens ? read(token.tokens) : 'text' in token ? token.text : '';
  }
}

/** Markdown as it would be read out: no marks, no blocks of code, an address by its host. Ends with a whole sentence. */
export function speakable(markdown: string): string {
  const text = read(Lexer.lex(head(markdown, MAX_READ_CHARS).replace(DEEP_NESTING, '')))
    .replace(/https?:\/\/([^\s/]+)\S*?(?=[.,;)]*(\s|$))/g, '$1')
    .replace(/&(\w+);/g, (whole, name: string) => (Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] as string) : whole))
    .replace(/[^\P{Cc}\n]|\p{Extended_Pictographic}\ufe0f?/gu, ' ')
    .replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '))
    .trim();
  if (text.length <= MAX_SPOKEN_CHARS) return text;
  const start = head(text, MAX_SPOKEN_CHARS);
  return /^.{1000,}[.!?。\n]/s.exec(start)?.[0] ?? start;
}

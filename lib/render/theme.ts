import { Chalk } from 'chalk';

export type Style = (text: string) => string;

const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
// Not chalk's own guess, which ignores NO_COLOR and gives up on terminals whose name it does not know.
const styled = FORCE_COLOR ? !/^(0|false)$/.test(FORCE_COLOR) : process.stdout.isTTY === true && TERM !== 'dumb';
/** NO_COLOR takes the colours away; bold, dim and the other attributes stay. */
export const hasColor = styled && (Boolean(FORCE_COLOR) || !NO_COLOR);

// Level 1 is the terminal's own palette, which its user has already matched to the background.
const attribute = new Chalk({ level: styled ? 1 : 0 });
const color = new Chalk({ level: hasColor ? 1 : 0 });

export const style = {
  dim: attribute.dim,
  bold: attribute.bold,
  italic: attribute.italic,
  underline: attribute.underline,
  strike: attribute.strikethrough,
  inverse: attribute.inverse,
  accent: color.green,
  success: color.green,
  warning: color.yellow,
  danger: color.red,
  code: color.cyan,
  link: attribute.underline,
  keyword: color.magenta,
  string: color.green,
  constant: color.cyan,
} satisfies Record<string, Style>;

/** Makes `text` clickable. The caller vouches for `url`: printable ASCII, with a scheme that is safe to open. */
export function hyperlink(text: string, url: string): string {
  return styled ? `\x1b]8;;${url}\x1b\\${text}\x1b]8;;\x1b\\` : text;
}

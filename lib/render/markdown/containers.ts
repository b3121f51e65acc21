// The markers and indents at the start of a line: quotes and list items.
import { style } from '../theme.ts';
import { leadingSpaces } from './fence.ts';
import type { Container } from './margin.ts';

export const RULE = /^ *([-*_])(?: *\1){2,} *$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( *)([-+*]|\d{1,9}[.)])( {1,4}(?! )| |$)(?:\[([ xX])\] )?/;
const BULLETS = ['•', '◦', '▪'];
/** Markers nested deeper than this are shown as text. */
const DEEPEST = 16;
const BAR = `${style.dim('│')} `;

export interface Continued {
  /** How many of the open containers the line stays inside. */
  depth: number;
  /** The line without their markers. */
  text: string;
  /** By how many spaces it stops short of its item's text. */
  shortfall: number;
}

export function continueContainers(open: Container[], line: string): Continued {
  let text = line;
  let depth = 1;
  let shortfall = 0;
  for (; depth < open.length; depth++) {
    const { kind, leastIndent = 0, textIndent = 0 } = open[depth] as Container;
    const spaces = leadingSpaces(text);
    if (kind === 'quote') {
      const marker = QUOTE.exec(text);
      if (!marker) break;
      text = text.slice(marker[0].length);
      shortfall = 0;
    } else {
      if (spaces < leastIndent && spaces < text.length) break;
      text = text.slice(Math.min(spaces, textIndent));
      shortfall = Math.max(0, textIndent - spaces);
    }
  }
  return { depth, text, shortfall };
}

/** The containers that a line starts, and the line without their markers. */
export function startContainers(open: Container[], line: Continued): { started: Container[]; text: string } {
  const started: Container[] = [];
  const outer = open.slice(0, line.depth);
  let { text, shortfall } = line;
  let lists = outer.filter(({ kind }) => kind === 'item').length;
  while (outer.length + started.length <= DEEPEST) {
    const quote = QUOTE.exec(text);
    const item = quote ? null : ITEM.exec(text);
    const isCode = lists === 0 && leadingSpaces(text) >= 4;
    if (quote) started.push({ kind: 'quote', first: BAR, rest: BAR, width: 2 });
    else if (item && !isCode && !RULE.test(text)) started.push(listItem(item, lists++, shortfall));
    else break;
    shortfall = 0;
    text = text.slice((quote ?? item)?.[0].length);
  }
  return { started, text };
}

function listItem(item: RegExpExecArray, level: number, shortfall: number): Container {
  const [, before = '', marker = '', after = '', task] = item;
  const start = before.length - shortfall;
  const box = task && (task === ' ' ? '☐' : '☑');
  const numbered = marker.length > 1;
  const sign = numbered ? (box ? `${marker} ${box}` : marker) : (box ?? (BULLETS[level % BULLETS.length] as string));
  return {
    kind: 'item',
    first: `${sign} `,
    rest: ' '.repeat(sign.length + 1),
    width: sign.length + 1,
    // Looser than CommonMark: two spaces are enough to nest under `1.`, as their writer meant.
    leastIndent: Math.max(1, start + 2),
    textIndent: Math.max(1, start + marker.length + Math.max(1, after.length)),
  };
}

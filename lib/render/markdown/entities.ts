import { sanitize } from '../sanitize.ts';

export const ENTITY = /&(?:#(\d{1,7})|#[xX]([\da-fA-F]{1,6})|([a-zA-Z]{2,8}));/g;

/** The ones that models write. The rest of HTML's two thousand stay as typed. */
const NAMED = new Map(
  Object.entries({
    ...{ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", vert: '|', nbsp: '\xa0', ensp: '\xa0', emsp: '\xa0\xa0' },
    ...{ copy: '©', reg: '®', trade: '™', sect: '§', para: '¶', euro: '€', pound: '£', yen: '¥', cent: '¢' },
    ...{ hellip: '…', mdash: '—', ndash: '–', middot: '·', bull: '•', check: '✓' },
    ...{ lsquo: '‘', rsquo: '’', ldquo: '“', rdquo: '”', laquo: '«', raquo: '»' },
    ...{ larr: '←', uarr: '↑', rarr: '→', darr: '↓', harr: '↔', rArr: '⇒' },
    ...{ times: '×', divide: '÷', minus: '−', plusmn: '±', deg: '°', micro: 'µ', ne: '≠', le: '≤', ge: '≥' },
  }),
);

export function decodeEntities(text: string): string {
  return text.replace(ENTITY, (entity, decimal?: string, hex?: string, name?: string) => {
    if (name) return NAMED.get(name) ?? entity;
    const point = decimal ? Number(decimal) : Number.parseInt(hex as string, 16);
    // `&#27;` is one more way to write an escape.
    return (point >= 0x20 && point <= 0x10ffff && sanitize(String.fromCodePoint(point))) || entity;
  });
}

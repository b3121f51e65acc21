import type { ParseOptions, TokenType } from 'sugar-high/core';
import { loadLanguages, loadTokenizer } from './libraries.cjs';
import { hasColor, type Style, style } from './theme.ts';

/** Colours one line, and gives the highlighter for the line after it. Nothing is mutated, so a line can be retried. */
export type Highlighter = (line: string) => { text: string; next: Highlighter };

interface Run {
  paint: Style | undefined;
  start: number;
  end: number;
}

const TOKEN_STYLES: Partial<Record<TokenType, Style>> = {
  keyword: style.keyword,
  string: style.string,
  class: style.constant,
  entity: style.constant,
  comment: style.dim,
};
const DIFF_STYLES: Record<string, Style> = { '+': style.success, '-': style.danger, '@': style.code };
/** Minified code and data gain nothing from colour. */
const LONGEST_LINE = 1000;
const MULTILINE_OPENER = /\/\*|`|"""|'''|<!--|--\[\[/;

const plain: Highlighter = (text) => ({ text, next: plain });
const diff: Highlighter = (line) => ({ text: DIFF_STYLES[line.charAt(0)]?.(line) ?? line, next: diff });

/** `language` is a fence's name for it, such as `ts` or `python`. Unknown ones stay plain. */
export function highlighterFor(language: string): Highlighter {
  if (!hasColor || /^(te?xt|plain(text)?)?$/i.test(language)) return plain;
  const { lang, languages } = loadLanguages();
  const id = lang(language);
  if (id === 'diff') return diff;
  const known = languages.find((candidate) => candidate.id === id);
  // sugar-high copies its options for every line, which is slow when they are a module.
  return known ? tokenHighlighter({ ...known.config, typescript: id === 'typescript' }, '') : plain;
}

/** `opener` began a comment or string on an earlier line; putting it first resumes the tokenizer inside. */
function tokenHighlighter(options: ParseOptions, opener: string): Highlighter {
  const { tokenize, SugarHigh } = loadTokenizer();
  const highlight: Highlighter = (line) => {
    if (line === '' || line.length > LONGEST_LINE) return { text: line, next: highlight };
    const code = opener === '' ? line : `${opener} ${line}`;
    // A word on the next line shows whether this one leaves something open.
    const source = MULTILINE_OPENER.test(code) ? `${code}\nx` : code;
    const runs: Run[] = [];
    let end = 0;
    for (const [type, value] of tokenize(source, options)) {
      const name = SugarHigh.TokenTypes[type] as TokenType;
      // sugar-high calls every character that it has no rule for a string, even half of an emoji.
      const stray = name === 'string' && value.length === 1 && value > '~';
      const paint = stray ? undefined : TOKEN_STYLES[name];
      const last = runs.at(-1);
      if (last && (last.paint === paint || stray || name === 'break')) last.end += value.length;
      else runs.push({ paint, start: end, end: end + value.length });
      end += value.length;
    }
    if (end !== source.length) return { text: line, next: highlight };
    let text = '';
    for (const run of runs) {
      const part = code.slice(Math.max(run.start, code.length - line.length), run.end);
      text += run.paint ? run.paint(part) : part;
    }
    const open = leftOpen(code, runs.at(-1) as Run);
    return { text, next: open === opener ? highlight : tokenHighlighter(options, open) };
  };
  return highlight;
}

function leftOpen(code: string, last: Run): string {
  if (!last.paint || last.end <= code.length) return '';
  const text = code.slice(last.start);
  // A template string resumes after `${…}` without its opener.
  return text.match(MULTILINE_OPENER)?.[0] ?? (last.paint === style.string && code.includes('`') ? '`' : '');
}

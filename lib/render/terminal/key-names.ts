/** `name` is a key with its modifiers (`ctrl+left`, `shift+tab`), a report (`focus`), or `text` or `paste`. */
export interface Key {
  name: string;
  /** What was typed or pasted, or the body of a report. */
  text: string;
}

export const named = (name: string, text = ''): Key => ({ name, text });

const BY_CODE: Record<number, string> = {
  0: 'ctrl+space',
  8: 'backspace',
  9: 'tab',
  13: 'enter',
  27: 'escape',
  31: 'ctrl+_',
  127: 'backspace',
};

const BY_FINAL: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  F: 'end',
  H: 'home',
  I: 'focus',
  O: 'blur',
  P: 'f1',
  Z: 'shift+tab',
};

const BY_TILDE: Record<number, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  11: 'f1',
};

/** The kitty protocol numbers the keypad from 57399 on. */
const KEYPAD_START = 57399;
const KEYPAD = [...'0123456789./*-+', 'enter', '=', ',', 'left', 'right', 'up', 'down'];
const [SHIFT, ALT, CTRL, SUPER] = [1, 2, 4, 8];

function modified(name: string | undefined, bits: number): Key | undefined {
  if (!name || bits & SUPER) return undefined;
  return named(`${bits & CTRL ? 'ctrl+' : ''}${bits & ALT ? 'alt+' : ''}${bits & SHIFT ? 'shift+' : ''}${name}`);
}

/** A character that arrived by itself. */
export function characterKey(character: string): Key | undefined {
  const code = character.charCodeAt(0);
  const name = BY_CODE[code];
  if (name) return named(name);
  if (code <= 26) return named(`ctrl+${String.fromCharCode(code + 96)}`);
  return code < 32 || (code >= 0x80 && code < 0xa0) ? undefined : named('text', character);
}

export function withAlt(key: Key | undefined): Key | undefined {
  return key && named(`alt+${key.name === 'text' ? key.text : key.name}`);
}

/** A code point with modifiers, from the kitty protocol or xterm's modifyOtherKeys. */
function extendedKey(code: number, bits: number): Key | undefined {
  const privateUse = code >= 0xd800 && code <= 0xf8ff;
  const printable = code >= 32 && code <= 0x10ffff && !privateUse && (code < 0x7f || code >= 0xa0);
  const name = printable ? String.fromCodePoint(code) : (BY_CODE[code] ?? KEYPAD[code - KEYPAD_START]);
  if (!name || (!printable && name.length > 1)) return modified(name, bits);
  if (!(bits & (CTRL | ALT | SUPER))) return named('text', bits & SHIFT ? name.toUpperCase() : name);
  // Shift is part of a symbol such as `_`, and a modifier only on a letter.
  return modified(name.toLowerCase(), /[a-z]/i.test(name) ? bits : bits & ~SHIFT);
}

export function mouseKey(button: number): Key | undefined {
  return button & 64 && !(button & 2) ? named(button & 1 ? 'wheeldown' : 'wheelup') : undefined;
}

/** The key of `ESC [ parameters final`; undefined for a sequence that means nothing here. */
export function sequenceKey(parameters: string, final: string): Key | undefined {
  if (parameters.startsWith('<')) return final === 'M' ? mouseKey(Number.parseInt(parameters.slice(1), 10)) : undefined;
  if (parameters.startsWith('>') && final === 'c') return named('identity', parameters.slice(1));
  if (!/^[\d;:]*$/.test(parameters)) return undefined;
  const [first = 0, modifiers, third = 0] = parameters.split(';').map((part) => Number.parseInt(part, 10) || 0);
  const bits = (modifiers || 1) - 1;
  if (final === 'u') return extendedKey(first, bits);
  if (final === '~') return first === 27 ? extendedKey(third, bits) : modified(BY_TILDE[first], bits);
  return modified(BY_FINAL[final], bits);
}

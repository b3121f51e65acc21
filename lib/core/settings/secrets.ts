/** What is shown, stored and sent in place of a configured key. */
export const MASKED_KEY = '[masked key]';

/** Local servers take any word as a key. Masking `ollama` or `password` would garble ordinary text. */
const looksLikeKey = (value: string): boolean =>
  value.length >= 8 && !/^[a-z]{1,15}$/i.test(value) && !PLACEHOLDER.test(value);
const PLACEHOLDER = /^(lm-studio|not[-_]needed|no[-_]key(-required)?|\d{1,15})$/i;

/** The keys that must never reach a screen, a log or a model. */
export class Secrets {
  private keys: string[] = [];

  add(values: string[]): void {
    // Longest first, so that a key which contains another is hidden whole.
    this.keys = [...new Set([...this.keys, ...values.filter(looksLikeKey)])].sort((a, b) => b.length - a.length);
  }

  readonly mask = (text: string): string => this.keys.reduce((masked, key) => masked.replaceAll(key, MASKED_KEY), text);

  /** How many characters at the end of `text` could be the start of a key. */
  keyStartAtEnd(text: string): number {
    let longest = 0;
    for (const key of this.keys) {
      for (
        let at = text.indexOf(key.charAt(0), text.length - key.length);
        at >= 0;
        at = text.indexOf(key.charAt(0), at + 1)
      ) {
        if (key.startsWith(text.slice(at))) longest = Math.max(longest, text.length - at);
      }
    }
    return longest;
  }

  /** A copy of a JSON value with every string masked and well formed. */
  clean<Value>(value: Value): Value {
    if (typeof value === 'string') return this.mask(value).toWellFormed() as Value;
    if (Array.isArray(value)) return value.map((entry) => this.clean(entry)) as Value;
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [this.clean(key), this.clean(child)]),
    ) as Value;
  }
}

import { SnowpeaError } from '../../protocol/errors.ts';

const unescaped = (text: string): string =>
  text.replace(/%(?:25)*([\da-f]{2})/gi, (_escape, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** Throws if the text, as written or percent-encoded, holds a configured key. */
export function refuseKeys(what: 'query' | 'URL', text: string, mask: (text: string) => string): void {
  if ([text, unescaped(text.replace(/\s/g, ''))].every((form) => mask(form) === form)) return;
  throw new SnowpeaError(
    'invalid_params',
    `The ${what} holds a configured key, so nothing was sent. Leave the key out.`,
  );
}

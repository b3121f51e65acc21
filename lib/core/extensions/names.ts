import { SnowpeaError } from '../../protocol/errors.ts';

/** For a name that becomes a folder's. */
export function checkedName(name: string, of: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}\p{M}._-]{0,63}$/u.test(name)) return name;
  const rule = 'Use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit.';
  throw new SnowpeaError('invalid_params', `${JSON.stringify(name.slice(0, 80))} cannot name a ${of}. ${rule}`);
}

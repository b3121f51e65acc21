import { SnowpeaError } from '../../../protocol/errors.ts';
import { parseAddress } from '../../providers/base-url.ts';
import type { SearchAccount } from './providers.ts';

/** The address that a provider's paths go under. Takes it as people paste it, a results page included. */
export function checkedBaseUrl({ provider, key = '', baseUrl = '' }: SearchAccount): string {
  const refuse = (problem: string): SnowpeaError =>
    new SnowpeaError('invalid_config', `${problem} Give another with \`snowpea setup search\`.`);
  if (/[^!-~]/.test(key)) throw refuse(`The key for ${provider.id} holds a space or a character that no key has.`);
  const url = parseAddress(baseUrl);
  if (!url || !/^https?:$/.test(url.protocol)) throw refuse(`The address for ${provider.id} is not http or https.`);
  if (url.username || url.password) throw refuse(`The address for ${provider.id} holds a user name or password.`);
  return url.origin + url.pathname.replace(/(\/html|(\/res\/v1\/web)?\/search)?\/*$/, '');
}

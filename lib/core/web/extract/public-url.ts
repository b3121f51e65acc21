import { isIP } from 'node:net';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { isPublicAddress } from './addresses.ts';

const MAX_URL_CHARS = 8192;
/** Names that mean something only on the local network. A proxy would resolve them out of our sight. */
const LOCAL_NAME = /^[^.]*$|\.(localhost|localdomain|local|internal|intranet|lan|corp|home|home\.arpa)$/;

export const blocked = (why: string): SnowpeaError =>
  new SnowpeaError('url_blocked', `url_blocked: ${why}. web_extract reads only public http and https pages.`);

/** The URL's address, when it has one in place of a name. The parser has made every spelling of IPv4 canonical. */
export function literalAddress({ hostname }: URL): string | undefined {
  const address = hostname.replace(/^\[|\]$/g, '');
  return isIP(address) ? address : undefined;
}

/** A typed URL, or a redirect from `base`, without credentials or fragment. Throws unless it can be public. */
export function publicUrl(text: string, base?: URL): URL {
  const typed = text.trim();
  const lacksScheme = !base && !/^[a-z][a-z\d+.-]*:(?!\d+(\/|$))|^\/(?!\/)/i.test(typed);
  const url = typed.length > MAX_URL_CHARS ? null : URL.parse(lacksScheme ? `https://${typed}` : typed, base?.href);
  if (!url) {
    const wanted = `a URL of up to ${MAX_URL_CHARS} characters`;
    const message = base
      ? `${base.host} redirects to what is not ${wanted}.`
      : `Give ${wanted}, such as https://example.com/page.`;
    throw new SnowpeaError('invalid_params', message);
  }
  const subject = (what: string): string => (base ? `${base.host} redirects to ${what}, which` : what);
  if (!/^https?:$/.test(url.protocol)) throw blocked(`${subject(url.protocol)} is another kind of URL`);
  const address = literalAddress(url);
  if (address ? !isPublicAddress(address) : LOCAL_NAME.test(url.hostname.replace(/\.+$/, ''))) {
    throw blocked(`${subject(url.hostname)} is not a public address`);
  }
  return Object.assign(url, { username: '', password: '', hash: '' });
}

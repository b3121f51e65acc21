import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { isPublicAddress } from './addresses.ts';
import { blocked } from './public-url.ts';

/** Behind a proxy there is often no resolver to answer. */
const LOCAL_ANSWER_MS = 2000;

/** The socket's own look-up, so the addresses checked are the ones connected to. One private address spoils them all. */
export const publicLookup: LookupFunction = (hostname, options, done) =>
  lookup(hostname, { ...options, all: true }, (error, found) => {
    if (error) return done(error, []);
    const inside = found.find(({ address }) => !isPublicAddress(address));
    if (inside) done(blocked(`${hostname} resolves to ${inside.address}, which is not a public address`), []);
    else if (options.all) done(null, found);
    else done(null, found[0]?.address ?? '', found[0]?.family);
  });

/** A proxy resolves names itself. What is known here to be private is still refused; the rest is the proxy's to judge. */
export function refuseKnownPrivate(hostname: string): Promise<void> {
  return new Promise((pass, refuse) => {
    const timer = setTimeout(pass, LOCAL_ANSWER_MS);
    publicLookup(hostname, {}, (error) => {
      clearTimeout(timer);
      if (error instanceof SnowpeaError) refuse(error);
      else pass();
    });
  });
}

// The address on 127.0.0.1 that a browser returns to after a sign-in.
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describeFailure, SnowpeaError } from './errors.ts';

const PATIENCE_MINUTES = 10;

/** Takes the address that the browser ended on. Throws `invalid_params` for one that is not of this sign-in. */
export type Finish<SignedIn> = (answer: string) => Promise<SignedIn>;

export const isStray = (error: unknown): boolean => describeFailure(error).code === 'invalid_params';

export async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Any page or program can call the port, so only an answer that the daemon recognises ends the wait. */
export function fromBrowser<SignedIn>(server: Server, finish: Finish<SignedIn>): Promise<SignedIn> {
  return new Promise((resolve, reject) => {
    server.on('request', (request, response) => {
      const reply = (status: number, text: string, then: () => void): void => {
        const headers = { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' };
        response.writeHead(status, headers).end(`${text}\n`);
        setImmediate(then);
      };
      finish(`http://127.0.0.1${request.url}`).then(
        (signedIn) => reply(200, 'Signed in. Close this page and return to snowpea.', () => resolve(signedIn)),
        (error) => reply(400, describeFailure(error).message, () => isStray(error) || reject(error)),
      );
    });
    const late = `The browser did not answer in ${PATIENCE_MINUTES} minutes. Run the command again.`;
    setTimeout(() => reject(new SnowpeaError('provider_error', late)), PATIENCE_MINUTES * 60_000).unref();
  });
}

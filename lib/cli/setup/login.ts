import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Client } from '../../client/client.ts';
import type { Result } from '../../protocol/api.ts';
import { describeFailure, SnowpeaError } from '../../protocol/errors.ts';
import { usageProblem } from '../arguments.ts';
import { browserCommand, openPage } from './browser.ts';
import { hasTerminal, type Prompts, withPrompts } from './prompts.ts';

/** The one that OpenAI documents. */
const USUAL_PORT = 1455;
const PATIENCE_MINUTES = 10;

type SignedIn = Result<'provider.finishLogin'>;
type Finish = (answer: string) => Promise<SignedIn>;

export interface LoginRequest {
  vendor: string;
  /** Without it the daemon holds the sign-in for `provider.setup`. */
  save?: boolean;
}

const isStray = (error: unknown): boolean => describeFailure(error).code === 'invalid_params';

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Any page or program can call the port, so only an answer that the daemon recognises ends the wait. */
function fromBrowser(server: Server, finish: Finish): Promise<SignedIn> {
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

async function fromPaste(prompts: Prompts, what: string, finish: Finish, signal: AbortSignal): Promise<SignedIn> {
  for (;;) {
    const answer = await prompts.secret(`Paste the ${what}`, signal);
    signal.throwIfAborted();
    try {
      if (answer) return await finish(answer);
    } catch (error) {
      if (!isStray(error)) throw error;
      prompts.problem(describeFailure(error).message);
    }
  }
}

/** Takes the vendor's answer from the browser's callback or from the keyboard, whichever has it first. */
export async function signIn(client: Client, { vendor, save }: LoginRequest, prompts?: Prompts): Promise<SignedIn> {
  const browser = browserCommand();
  const server = createServer();
  const over = new AbortController();
  const finish: Finish = (answer) => client.call('provider.finishLogin', { answer, save });
  try {
    const wanted = Number(process.env.SNOWPEA_LOGIN_PORT || USUAL_PORT);
    const port = browser && (await listen(server, wanted).catch(() => listen(server, 0)));
    const { url, paste } = await client.call('provider.startLogin', { vendor, port });
    if (!browser && !prompts) {
      throw usageProblem('Signing in needs a terminal to paste into, or a browser. Run it in one, or set BROWSER.');
    }
    // Never wrapped, so that it can be clicked and copied.
    process.stderr.write(`\n${browser ? 'Sign in at' : 'Open this in any browser'}:\n\n${url}\n\n`);
    const ways = browser ? [fromBrowser(server, finish)] : [];
    if (browser) openPage(browser, url);
    if (prompts) {
      if (browser) prompts.say('Waiting for the browser. If it ends on a page that does not load, paste its address.');
      else if (paste === 'address') prompts.say('It ends on a page that does not load. Copy the address of that page.');
      ways.push(fromPaste(prompts, paste, finish, over.signal));
    }
    return await Promise.race(ways);
  } finally {
    over.abort();
    server.close();
  }
}

/** For a command that asks nothing else. Undefined when the user cancels. */
export function signInAlone(client: Client, request: LoginRequest): Promise<SignedIn | undefined> {
  return hasTerminal() ? withPrompts((prompts) => signIn(client, request, prompts)) : signIn(client, request);
}

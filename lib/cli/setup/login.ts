import { createServer } from 'node:http';
import type { Client } from '../../client/client.ts';
import type { Result } from '../../protocol/api.ts';
import { browserCommand, openPage } from '../../protocol/browser.ts';
import { describeFailure } from '../../protocol/errors.ts';
import { type Finish, fromBrowser, isStray, listen } from '../../protocol/login-callback.ts';
import { usageProblem } from '../arguments.ts';
import { hasTerminal, type Prompts, withPrompts } from './prompts.ts';

/** The one that OpenAI documents. */
const USUAL_PORT = 1455;

type SignedIn = Result<'provider.finishLogin'>;

/** The daemon's side of one sign-in. */
export interface Attempt<Outcome> {
  /** The port to listen on, if it is free. */
  port: number;
  /** `port` is undefined when nothing listens. */
  start(port: number | undefined): Promise<Result<'provider.startLogin'>>;
  finish: Finish<Outcome>;
}

export interface LoginRequest {
  vendor: string;
  /** Without it the daemon holds the sign-in for `provider.setup`. */
  save?: boolean;
}

async function fromPaste<Outcome>(
  prompts: Prompts,
  what: string,
  finish: Finish<Outcome>,
  signal: AbortSignal,
): Promise<Outcome> {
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

export function signIn(client: Client, { vendor, save }: LoginRequest, prompts?: Prompts): Promise<SignedIn> {
  return runAttempt(
    {
      port: Number(process.env.SNOWPEA_LOGIN_PORT || USUAL_PORT),
      start: (port) => client.call('provider.startLogin', { vendor, port }),
      finish: (answer) => client.call('provider.finishLogin', { answer, save }),
    },
    prompts,
  );
}

/** Takes the answer from the browser's callback or from the keyboard, whichever has it first. */
export async function runAttempt<Outcome>(
  { port: wanted, start, finish }: Attempt<Outcome>,
  prompts?: Prompts,
): Promise<Outcome> {
  const browser = browserCommand(process.env);
  const server = createServer();
  const over = new AbortController();
  try {
    const port = browser && (await listen(server, wanted).catch(() => listen(server, 0)));
    const { url, paste } = await start(port);
    if (!browser && !prompts) {
      throw usageProblem('Signing in needs a terminal to paste into, or a browser. Run it in one, or set BROWSER.');
    }
    // Never wrapped, so that it can be clicked and copied.
    process.stderr.write(`\n${browser ? 'Sign in at' : 'Open this in any browser'}:\n\n${url}\n\n`);
    const ways = browser ? [fromBrowser(server, finish)] : [];
    if (browser) openPage(browser, url, process.env);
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

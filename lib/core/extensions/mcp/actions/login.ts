import { SnowpeaError } from '../../../../protocol/errors.ts';
import type { McpReport, McpRequest } from '../../../../protocol/mcp.ts';
import { unlessAborted } from '../../../abort.ts';
import { grantFor, saveGrant } from '../credentials.ts';
import { hasOwnCredentials, launchOf } from '../launch.ts';
import { type Action, type ActionContext, declarationNamed, refusal, usableServer } from './action.ts';

export interface PendingLogin {
  url: string;
  finish(answer: string): Promise<McpReport>;
}

/** `port` is where the caller listens for the browser. */
export async function startLogin(request: McpRequest, context: ActionContext, port?: number): Promise<PendingLogin> {
  const server = usableServer(request, context);
  const { launch } = server;
  const { name } = launch;
  if (launch.entry.type === 'stdio')
    throw refusal(`MCP server ${name} is a program. It takes its credentials in "env".`);
  if (hasOwnCredentials(launch))
    throw refusal(`MCP server ${name} has an Authorization header. Remove it to sign in instead.`);
  const { startSignIn } = await import('../oauth.ts');
  const { url, finish } = await startSignIn(context.place.core.home, launch, port);
  return {
    url,
    async finish(answer) {
      await finish(answer);
      await server.stop();
      // So that its tools are there for the next prompt.
      server.failure = undefined;
      server.start().catch(() => {});
      return { json: { name, signedIn: true }, lines: [`Signed in to MCP server ${name}.`] };
    },
  };
}

/** In a session, the daemon waits for the browser. */
export const login: Action = async (request, context) => {
  const { place, signal, say } = context;
  const { launch } = usableServer(request, context);
  const { browserCommand, openPage } = await import('../../../../protocol/browser.ts');
  const browser = browserCommand(place.env);
  if (!browser || !say) {
    throw new SnowpeaError(
      'login_unsupported',
      `No browser can be opened here. Run \`snowpea mcp login ${launch.name}\` in a shell.`,
    );
  }
  const { fromBrowser, listen } = await import('../../../../protocol/login-callback.ts');
  const callback = process.getBuiltinModule('node:http').createServer();
  try {
    const port = await listen(callback, launch.entry.oauth?.callbackPort ?? 0).catch(() => listen(callback, 0));
    const { url, finish } = await unlessAborted(startLogin(request, context, port), signal);
    say(`Waiting for you to sign in; Esc cancels. If no browser opens, go to\n\n\`\`\`\n${url}\n\`\`\``);
    openPage(browser, url, place.env);
    return await unlessAborted(fromBrowser(callback, finish), signal);
  } finally {
    callback.close();
  }
};

export const logout: Action = async (request, context) => {
  const { place } = context;
  const declaration = declarationNamed(request, context);
  const { name } = declaration;
  const { url } = launchOf(declaration, place).entry;
  const signedOut = grantFor(place.core.home, url) !== undefined;
  if (!signedOut) return { json: { name, signedOut }, lines: [`You are not signed in to MCP server ${name}.`] };
  await saveGrant(place.core.home, url);
  if (declaration.standing === 'active') await place.core.mcp.serverFor(declaration, place).stop();
  return { json: { name, signedOut }, lines: [`Signed out of MCP server ${name}.`] };
};

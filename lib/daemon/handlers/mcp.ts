import type { ActionContext } from '../../core/extensions/mcp/actions/action.ts';
import type { PendingLogin } from '../../core/extensions/mcp/actions/login.ts';
import { realWorkdir } from '../../core/session/workdir.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { Connection } from '../connection.ts';
import type { Call, Handlers } from '../dispatch.ts';

const logins = new WeakMap<Connection, PendingLogin>();

function contextOf(workdir: string, { daemon: { core }, client: { env } }: Call): ActionContext {
  const place = { core, workdir: realWorkdir(workdir), env };
  return { place, invoked: 'snowpea mcp', signal: new AbortController().signal };
}

export const mcpHandlers = {
  async 'mcp.run'({ workdir, ...request }, call) {
    const { runAction } = await import('../../core/extensions/mcp/actions/run.ts');
    return runAction(request, contextOf(workdir, call));
  },

  async 'mcp.startLogin'({ workdir, port, ...request }, call) {
    const { startLogin } = await import('../../core/extensions/mcp/actions/login.ts');
    const login = await startLogin(request, contextOf(workdir, call), port);
    logins.set(call.client, login);
    return { url: login.url };
  },

  'mcp.finishLogin'({ answer }, { client }) {
    const login = logins.get(client);
    if (!login) throw new SnowpeaError('not_found', 'This client has started no sign-in. Call mcp.startLogin first.');
    return login.finish(answer);
  },
} satisfies Partial<Handlers>;

import type { McpReport, McpRequest } from '../../../../protocol/mcp.ts';
import type { McpAction } from '../../../../protocol/mcp-actions.ts';
import { Secrets } from '../../../settings/secrets.ts';
import { serverSecrets } from '../secret-values.ts';
import type { Action, ActionContext } from './action.ts';
import { add, catalog } from './add.ts';
import { remove, switchTo } from './edit.ts';
import { get, list, reload, test } from './inspect.ts';
import { login, logout } from './login.ts';

const ACTIONS: Record<McpAction, Action> = {
  list,
  get,
  add,
  test,
  enable: switchTo(false),
  disable: switchTo(true),
  remove,
  reload,
  login,
  logout,
  catalog,
};

/** The one implementation of `/mcp` and `snowpea mcp`. */
export async function runAction(request: McpRequest, context: ActionContext): Promise<McpReport> {
  const report = await ACTIONS[request.action](request, context);
  const secrets = new Secrets();
  secrets.add(serverSecrets(context.place));
  return secrets.clean(report);
}

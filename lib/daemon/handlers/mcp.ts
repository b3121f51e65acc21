import { realWorkdir } from '../../core/session/workdir.ts';
import type { Handlers } from '../dispatch.ts';

export const mcpHandlers = {
  async 'mcp.run'({ workdir, ...request }, { daemon: { core }, client }) {
    const { runAction } = await import('../../core/extensions/mcp/actions/run.ts');
    const place = { core, workdir: realWorkdir(workdir), env: client.env };
    return runAction(request, { place, invoked: 'snowpea mcp', signal: new AbortController().signal });
  },
} satisfies Partial<Handlers>;

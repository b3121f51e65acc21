import { createLocalBackend } from '../../core/backends/local.ts';
import { listCommands } from '../../core/commands/registry.ts';
import { realWorkdir } from '../../core/session/workdir.ts';
import { listAllTools } from '../../core/tools/catalog.ts';
import type { Handlers } from '../dispatch.ts';

export const projectHandlers = {
  'tools.list': ({ workdir }, { daemon: { core }, client: { env } }) =>
    listAllTools({ core, workdir: realWorkdir(workdir), env }),

  'commands.list': ({ workdir }, { daemon: { core }, client: { env } }) =>
    listCommands({ core, workdir: realWorkdir(workdir), env }),

  async 'project.trust'({ workdir, only }, { daemon: { core } }) {
    const project = realWorkdir(workdir);
    const trusted = await core.settings.trustProject(project, only);
    for (const session of core.sessions.all) if (session.workdir === project) session.followSettings();
    return { trusted };
  },

  async 'project.distrust'({ workdir }, { daemon }) {
    await daemon.core.settings.distrustProject(realWorkdir(workdir));
    await daemon.core.mcp.prune();
    return null;
  },

  async 'project.findFiles'({ workdir, query, limit }, { client }) {
    const { findFiles } = await import('../../core/tools/file-finder.ts');
    return findFiles(
      createLocalBackend(() => client.env),
      realWorkdir(workdir),
      query,
      limit,
    );
  },
} satisfies Partial<Handlers>;

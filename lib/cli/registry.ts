import type { Subcommand } from './subcommand.ts';
import { agents } from './subcommands/agents.ts';
import { catalogCommands } from './subcommands/catalog.ts';
import { daemonCommands } from './subcommands/daemon.ts';
import { doctor } from './subcommands/doctor.ts';
import { mcpCommands } from './subcommands/mcp.ts';
import { modelCommands } from './subcommands/models.ts';
import { providerCommands } from './subcommands/providers.ts';
import { searchTest } from './subcommands/search.ts';
import { sessionCommands } from './subcommands/sessions.ts';
import { setup } from './subcommands/setup.ts';
import { skillCommands } from './subcommands/skills.ts';
import { start } from './subcommands/start.ts';
import { teamStatus } from './subcommands/team-status.ts';
import { teamCommands } from './subcommands/teams.ts';
import { trust } from './subcommands/trust.ts';

export const subcommands: Subcommand[] = [
  start,
  setup,
  doctor,
  ...providerCommands,
  ...modelCommands,
  trust,
  ...catalogCommands,
  searchTest,
  ...mcpCommands,
  ...skillCommands,
  agents,
  ...teamCommands,
  teamStatus,
  ...sessionCommands,
  ...daemonCommands,
];

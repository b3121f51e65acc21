import { agentTools } from '../agent/delegation/tools.ts';
import { audioTools } from '../audio/tools.ts';
import { skillTools } from '../extensions/skills/tools.ts';
import { webTools } from '../web/tools.ts';
import { fileTools } from './files/tools.ts';
import { gitTools } from './git/tools.ts';
import { searchTools } from './search/tools.ts';
import { terminalTools } from './terminal/tools.ts';
import type { Tool } from './tool.ts';

/** Names, schemas and descriptions only. The code behind each tool loads when it first runs. */
export const builtinTools: Tool[] = [
  ...fileTools,
  ...searchTools,
  ...terminalTools,
  ...gitTools,
  ...webTools,
  ...skillTools,
  ...agentTools,
  ...audioTools,
];

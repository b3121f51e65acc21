import type * as z from 'zod/mini';
import { agentMethods } from './agents.ts';
import { approvalMethods } from './approvals.ts';
import { attachmentMethods } from './attachments.ts';
import { audioMethods } from './audio.ts';
import { catalogMethods } from './catalog.ts';
import { doctorMethods } from './doctor.ts';
import { lifecycleMethods } from './lifecycle.ts';
import { mcpMethods } from './mcp.ts';
import { projectMethods } from './project.ts';
import { providerMethods } from './providers.ts';
import { questionMethods } from './questions.ts';
import { searchMethods } from './search.ts';
import { sessionMethods } from './sessions.ts';
import { skillMethods } from './skills.ts';
import { teamRunMethods } from './team-runs.ts';

/** Every method. Clients import only the types, which keeps the schema library out of their start-up. */
export const methods = {
  ...lifecycleMethods,
  ...sessionMethods,
  ...agentMethods,
  ...approvalMethods,
  ...attachmentMethods,
  ...questionMethods,
  ...skillMethods,
  ...teamRunMethods,
  ...audioMethods,
  ...catalogMethods,
  ...projectMethods,
  ...mcpMethods,
  ...providerMethods,
  ...doctorMethods,
  ...searchMethods,
};

export type MethodName = keyof typeof methods;
export type Params<Name extends MethodName> = z.infer<(typeof methods)[Name]['params']>;
export type Result<Name extends MethodName> = Exclude<(typeof methods)[Name]['result'], undefined>;

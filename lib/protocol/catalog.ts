import * as z from 'zod/mini';
import { returns } from './method.ts';
import type { PermissionClass } from './modes.ts';

export interface ToolListing {
  name: string;
  category: string;
  permissionTag: PermissionClass;
  state: 'active' | 'inactive';
  source: string;
  description: string;
  provider: string | null;
}

export interface CommandListing {
  /** Without the slash. */
  name: string;
  summary: string;
  /** The arguments as help shows them, such as `[remove <id>]`. */
  argsSchema: string;
  source: string;
}

export const catalogMethods = {
  'tools.list': returns<ToolListing[]>()(z.object({ workdir: z.string() })),
  'commands.list': returns<CommandListing[]>()(z.object({ workdir: z.string() })),
};

import * as z from 'zod/mini';
import type { Effect } from './tool.ts';

/** Text that reaches the operating system, which ends a path or a command at a NUL. */
export const systemText = z.string().check(z.refine((text) => !text.includes('\0'), 'must not hold a NUL character'));

export const requiredText = systemText.check(z.minLength(1));

export const positive = z.int().check(z.minimum(1));

/** For tools whose optional `path` defaults to the project. */
export function readsPath({ path }: { path?: string }): Effect[] {
  return [{ kind: 'read', path: path || '.' }];
}

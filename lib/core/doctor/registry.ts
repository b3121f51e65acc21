import type { Check } from './check.ts';
import { mediaChecks } from './media.ts';
import { modelChecks } from './model.ts';
import { programChecks } from './programs.ts';
import { searchCheck, trustCheck } from './settings.ts';

/** In the order of the report. They run at the same time. */
export const checks: Check[] = [...modelChecks, ...programChecks, trustCheck, searchCheck, ...mediaChecks];

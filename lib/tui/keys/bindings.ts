import type { Binding } from './binding.ts';
import { editingKeys } from './editing-keys.ts';
import { completionKeys, dialogKeys, processKeys, summaryKeys } from './focus-keys.ts';
import { scrollKeys, sessionKeys } from './session-keys.ts';

/** The first binding that applies takes the key. */
export const bindings: Binding[] = [
  processKeys,
  dialogKeys,
  completionKeys,
  summaryKeys,
  scrollKeys,
  sessionKeys,
  editingKeys,
].flat();

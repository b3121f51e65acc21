import { panelKeys } from '../agents/panel-keys.ts';
import { attachmentKeys } from '../attachments/attach.ts';
import { voiceKeys } from '../voice/voice.ts';
import type { Binding } from './binding.ts';
import { editingKeys } from './editing-keys.ts';
import { completionKeys, dialogKeys, processKeys, summaryKeys } from './focus-keys.ts';
import { scrollKeys, sessionKeys } from './session-keys.ts';

/** The first binding that applies takes the key. */
export const bindings: Binding[] = [
  processKeys,
  dialogKeys,
  completionKeys,
  panelKeys,
  summaryKeys,
  scrollKeys,
  voiceKeys,
  sessionKeys,
  attachmentKeys,
  editingKeys,
].flat();

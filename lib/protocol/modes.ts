/** In the order that Shift+Tab cycles through them. */
export const MODES = ['accept', 'auto', 'plan'] as const;
export type Mode = (typeof MODES)[number];

export type PermissionClass = 'read' | 'write' | 'exec' | 'network' | 'send' | 'delegate' | 'config';

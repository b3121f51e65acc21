import type { Key } from '../../render/terminal/key-names.ts';
import type { App } from '../app.ts';

export interface Binding {
  /** Names from the key decoder; `*` is any key. */
  keys: string[];
  /** The binding applies only then; otherwise the key goes on to later ones. */
  when?(app: App): boolean;
  /** A promise goes on in the background. */
  run(app: App, key: Key): unknown;
  /** Its row in the help panel. */
  help?: [keys: string, meaning: string];
}

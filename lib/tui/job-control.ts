import type { Display } from './display.ts';

/** Gives the terminal back, stops as Ctrl+Z stops any program, and takes it again on `fg`. */
export function suspend(display: Display): Promise<void> {
  if (process.platform === 'win32') return Promise.resolve();
  const stop = async (): Promise<void> => {
    const listeners = process.listeners('SIGTSTP');
    process.removeAllListeners('SIGTSTP');
    // The whole group, or a wrapper such as npm would keep the shell waiting. This returns once continued.
    process.kill(0, 'SIGTSTP');
    for (const listener of listeners) process.on('SIGTSTP', listener);
  };
  // While an editor has the terminal, it is the editor that restores it.
  return display.terminal.held ? display.lend(stop) : stop();
}

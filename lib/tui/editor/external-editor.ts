import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../app.ts';
import { cleanInput } from './draft.ts';

/** Opens the draft in `$VISUAL` or `$EDITOR`. It stays as it was unless the editor succeeds. */
export async function editExternally(app: App): Promise<void> {
  const { spawn } = await import('node:child_process');
  const { tmpdir } = await import('node:os');
  const windows = process.platform === 'win32';
  const editor = process.env.VISUAL || process.env.EDITOR || (windows ? 'notepad' : 'vi');
  const folder = mkdtempSync(join(tmpdir(), 'snowpea-'));
  const file = join(folder, 'prompt.md');
  try {
    writeFileSync(file, app.state.draft.fullText, { mode: 0o600 });
    // The variable may hold arguments, so a shell reads it; the path stays out of the command's text.
    const command = `${editor} "${windows ? '%SNOWPEA_DRAFT%' : '$SNOWPEA_DRAFT'}"`;
    const options = { shell: true, stdio: 'inherit', env: { ...process.env, SNOWPEA_DRAFT: file } } as const;
    const status = await app.display.lend(
      () =>
        new Promise((resolve, reject) =>
          spawn(command, options)
            .on('error', reject)
            .on('exit', (code, signal) => resolve(code ?? signal)),
        ),
    );
    if (status !== 0)
      throw new Error(
        `${editor} ended with ${status}, so the draft is unchanged. Set EDITOR to choose another editor.`,
      );
    app.state.draft.recall(cleanInput(readFileSync(file, 'utf8')).replace(/^\ufeff|\n$/g, ''));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

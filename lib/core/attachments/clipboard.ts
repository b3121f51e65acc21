import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import { MAX_ATTACHMENT_BYTES } from '../../protocol/limits.ts';
import { onPath } from '../backends/on-path.ts';
import { runProgram } from '../backends/run-program.ts';
import { mediaType } from './file-type.ts';

const PATIENCE_MS = 10_000;

interface Reader {
  program: string;
  applies(env: Environment): unknown;
  /** Tried in turn, until one prints an image. */
  attempts: string[][];
  decode?(output: string): Buffer;
}

const TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'];
const POWERSHELL = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$image = [Windows.Forms.Clipboard]::GetImage()
if ($image) { $png = New-Object IO.MemoryStream; $image.Save($png, [Drawing.Imaging.ImageFormat]::Png); [Console]::Out.Write([Convert]::ToBase64String($png.ToArray())) }`;

const READERS: Reader[] = [
  {
    program: 'osascript',
    applies: () => process.platform === 'darwin',
    attempts: [['-e', 'the clipboard as «class PNGf»']],
    decode: (output) => Buffer.from(/PNGf([0-9A-F]*)/.exec(output)?.[1] ?? '', 'hex'),
  },
  {
    program: process.platform === 'win32' ? 'powershell' : 'powershell.exe',
    applies: (env) => process.platform === 'win32' || env.WSL_DISTRO_NAME,
    attempts: [['-NoProfile', '-NonInteractive', '-STA', '-Command', POWERSHELL]],
    decode: (output) => Buffer.from(output, 'base64'),
  },
  { program: 'wl-paste', applies: (env) => env.WAYLAND_DISPLAY, attempts: TYPES.map((type) => ['--type', type]) },
  {
    program: 'xclip',
    applies: (env) => env.DISPLAY,
    attempts: TYPES.map((type) => ['-selection', 'clipboard', '-target', type, '-out']),
  },
];

/** Saves the image on the clipboard of the desktop that `env` names, in a new folder under `parent`. */
export async function saveClipboardImage(parent: string, env: Environment): Promise<string> {
  const deadline = AbortSignal.timeout(PATIENCE_MS);
  const content = await readClipboard(env, deadline).catch((error) => {
    throw deadline.aborted ? new SnowpeaError('busy', 'The clipboard did not answer. Copy the image again.') : error;
  });
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const path = join(mkdtempSync(join(parent, 'paste-')), `clipboard.${mediaType(content)?.split('/')[1]}`);
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}

async function readClipboard(env: Environment, signal: AbortSignal): Promise<Buffer> {
  const readers = READERS.filter(({ applies }) => applies(env));
  const instead = 'or save the image and use /attach <path>.';
  if (readers.length === 0) {
    throw new SnowpeaError(
      'not_configured',
      `This terminal has no desktop, and so no clipboard. Use ssh -X, ${instead}`,
    );
  }
  if (!readers.some(({ program }) => onPath(program, env))) {
    const programs = readers.map(({ program }) => program).join(' or ');
    throw new SnowpeaError('not_configured', `Reading the clipboard needs ${programs}. Install it, ${instead}`);
  }
  for (const { program, attempts, decode } of readers) {
    const path = onPath(program, env);
    for (const args of path ? attempts : []) {
      // Hexadecimal takes two characters a byte.
      const request = { command: [path as string, ...args], maxBytes: MAX_ATTACHMENT_BYTES * 2 + 100 };
      const { output, failure = '' } = await runProgram(request, env, signal);
      if (/open display|connect to a Wayland/i.test(failure) && program === readers.at(-1)?.program) {
        throw new SnowpeaError('not_configured', `${failure}. Check the desktop session, ${instead}`);
      }
      const content = decode?.(output.toString()) ?? output;
      if (mediaType(content)?.startsWith('image/')) return content;
    }
  }
  throw new SnowpeaError('not_found', "There is no image on the clipboard. Paste text with your terminal's own key.");
}

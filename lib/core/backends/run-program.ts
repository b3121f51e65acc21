import { basename } from 'node:path';
import type { Readable } from 'node:stream';
import { type Environment, userHome } from '../../protocol/home.ts';
import type { ProcessRequest, RunningProcess } from './backend.ts';
import { startProcess } from './local-process.ts';

const ERROR_BYTES = 4000;

export interface ProgramRequest extends Pick<ProcessRequest, 'input' | 'env'> {
  command: string[];
  /** Output past this is read and thrown away. */
  maxBytes?: number;
  onStart?(process: RunningProcess): void;
}

export interface ProgramResult {
  output: Buffer;
  /** Set when it did not exit with 0: the program's name and its last words. */
  failure?: string;
}

/**
 * Runs a helper on the user's own machine, without a shell and outside any project, whose files could steer it.
 * When `signal` aborts, the helper and its children are gone before this rejects.
 */
export async function runProgram(
  { maxBytes = 1e6, onStart, ...request }: ProgramRequest,
  env: Environment,
  signal: AbortSignal,
): Promise<ProgramResult> {
  signal.throwIfAborted();
  const process = await startProcess({ ...request, cwd: userHome(env) }, env);
  const aborted = new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener('abort', resolve, { once: true });
  });
  onStart?.(process);
  const reading = Promise.all([collect(process.stdout, maxBytes), lastLine(process.stderr as Readable)]);
  await Promise.race([process.exited, aborted]);
  if (await process.isAlive()) await process.stop();
  signal.throwIfAborted();
  const [[output, said], exit] = await Promise.all([reading, process.exited]);
  if (exit.code === 0) return { output };
  const name = basename(request.command[0] ?? '');
  return { output, failure: `${name} failed (${said || `exit ${exit.code ?? exit.signal}`})` };
}

async function collect(stream: Readable, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if (bytes <= maxBytes) chunks.push(chunk);
    bytes += chunk.length;
  }
  return Buffer.concat(chunks);
}

async function lastLine(stream: Readable): Promise<string> {
  let text = '';
  for await (const chunk of stream.setEncoding('utf8')) text = (text + chunk).slice(-ERROR_BYTES);
  return (
    text
      .trim()
      .split(/[\r\n]/)
      .at(-1) ?? ''
  )
    .trim()
    .slice(0, 200)
    .replace(/\.$/, '');
}

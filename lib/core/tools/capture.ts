import type { Backend, ProcessRequest } from '../backends/backend.ts';

const ERROR_CHARS = 2000;

export interface Capture {
  /** Null when the program was stopped. */
  code: number | null;
  errors: string;
}

/**
 * Runs a program and hands each record of its output to `take`, until that returns false or `signal` aborts.
 * For output that is parsed rather than shown.
 */
export async function readRecords(
  backend: Backend,
  request: ProcessRequest,
  separator: string,
  take: (record: string) => boolean,
  signal?: AbortSignal,
): Promise<Capture> {
  const process = await backend.spawn(request);
  let errors = '';
  let rest = '';
  let stopped: Promise<void> | undefined;
  const stop = (): void => {
    process.stdout.destroy();
    process.stderr?.destroy();
    stopped = process.stop();
  };
  process.stderr?.setEncoding('utf8').on('data', (text: string) => {
    if (errors.length < ERROR_CHARS) errors += text;
  });
  process.stdout.setEncoding('utf8').on('data', (text: string) => {
    const records = (rest + text).split(separator);
    rest = records.pop() ?? '';
    if (!stopped && !records.every((record) => take(record))) stop();
  });
  const streams = [process.stdout, process.stderr ?? []].flat();
  const closed = Promise.all(streams.map((stream) => new Promise((end) => stream.once('close', end).on('error', end))));
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  await closed;
  signal?.removeEventListener('abort', stop);
  // The daemon may be about to exit.
  if (signal?.aborted) await stopped;
  return { code: stopped ? null : (await process.exited).code, errors: errors.slice(0, ERROR_CHARS).trim() };
}

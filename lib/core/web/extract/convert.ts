import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { systemCode } from '../../../protocol/errors.ts';
import { webError } from '../download.ts';

const TIMEOUT_MS = 20_000;
const HEAP_MB = 512;

export interface HtmlPage {
  html: string;
  url: string;
}

/** Converts in a thread that can be stopped, so no page can stall the daemon or use up its memory. */
export async function convertInThread(page: HtmlPage, signal: AbortSignal): Promise<string> {
  const worker = new Worker(join(dirname(import.meta.filename), 'page-thread.cjs'), {
    workerData: page,
    env: {},
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  const deadline = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const [markdown] = await once(worker, 'message', { signal: AbortSignal.any([signal, deadline]) });
    return markdown;
  } catch (error) {
    signal.throwIfAborted();
    const exhausted = deadline.aborted || systemCode(error) === 'ERR_WORKER_OUT_OF_MEMORY';
    const cause = exhausted ? 'it is too complex' : (error as Error).message;
    throw webError(`${page.url} cannot be converted: ${cause}. Try another source.`);
  } finally {
    void worker.on('error', () => {}).terminate();
  }
}

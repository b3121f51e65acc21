import { fork } from 'node:child_process';
import { dirname, join } from 'node:path';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { ImageJob, ImageOutcome } from './image-process.ts';
import { readImage } from './image-structure.ts';

/** Vendors scale anything larger down themselves, after it has been uploaded. */
const LONG_EDGE = 1568;
const MAX_MEGAPIXELS = 120;
const TIMEOUT_MS = 60_000;
/** The strictest vendor takes 5 MB after base64. */
const LARGEST_UNTOUCHED_BYTES = 3_750_000;

export interface Encoded {
  mime: string;
  content: Buffer;
}

const refusal = (message: string): SnowpeaError => new SnowpeaError('invalid_params', message);

export const damaged = (name: string): SnowpeaError =>
  refusal(`${name} is damaged or cut short. Save or export it again.`);

/** Images take turns: a model may read dozens at once, and one can take hundreds of megabytes. */
let previous = Promise.resolve();

/** Upright, within the long edge and without metadata; as PNG or JPEG, which every vendor and local server reads. */
export async function prepareImage(name: string, image: Encoded): Promise<Encoded> {
  const job = { ...image, longEdge: LONG_EDGE, maxPixels: MAX_MEGAPIXELS * 1e6 };
  const conversion = previous.then(() => convertInProcess(job));
  previous = Promise.allSettled([conversion]).then(() => {});
  const outcome = await conversion;
  if (outcome === 'unavailable') return withoutSharp(name, image);
  if (outcome === 'damaged') throw damaged(name);
  if (outcome === 'died')
    throw refusal(`${name} could not be converted within the time and memory at hand. Reduce it.`);
  if ('content' in outcome) return outcome;
  const { width, height } = outcome;
  throw refusal(`${name} is ${width}×${height} pixels, over ${MAX_MEGAPIXELS} megapixels. Crop or reduce it.`);
}

/** Only a process that ends gives back the memory of a decoded photograph, and a decoder that crashes ends only it. */
function convertInProcess(job: ImageJob): Promise<ImageOutcome | 'died'> {
  const child = fork(join(dirname(import.meta.filename), 'image-process.cjs'), {
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: TIMEOUT_MS,
  });
  return new Promise<ImageOutcome | 'died'>((resolve) => {
    const died = (): void => resolve('died');
    child.once('message', resolve).on('error', died).once('close', died).send(job);
  }).finally(() => child.kill());
}

function withoutSharp(name: string, { mime, content }: Encoded): Encoded {
  const image = readImage(mime, content);
  if (!image) throw damaged(name);
  const { width, height, bare } = image;
  if (bare && Math.max(width, height) <= LONG_EDGE && bare.length <= LARGEST_UNTOUCHED_BYTES) {
    return { mime, content: bare };
  }
  const next = `Save it as a PNG or JPEG of at most ${LONG_EDGE} px and 3 MB, or reinstall snowpea with its optional dependencies.`;
  throw refusal(`${name} (${width}×${height}) has to be converted, and the sharp library is not installed. ${next}`);
}

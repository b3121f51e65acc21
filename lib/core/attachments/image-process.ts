// A process of its own, which converts the one image that it is sent.
import type { Encoded } from './image.ts';

/** A PNG larger than this is a photograph, which JPEG holds in a fraction. */
const LARGEST_PNG_BYTES = 1_500_000;

export type ImageJob = Encoded & { longEdge: number; maxPixels: number };
/** A size is the answer to an image with too many pixels; `unavailable` means that sharp is not installed. */
export type ImageOutcome = Encoded | { width: number; height: number } | 'damaged' | 'unavailable';

async function convert({ mime, content, longEdge, maxPixels }: ImageJob): Promise<ImageOutcome> {
  const sharp = await import('sharp').then((library) => library.default).catch(() => undefined);
  if (!sharp) return 'unavailable';
  // Cameras write many files that draw a warning and are whole.
  const source = sharp(content, { failOn: 'error', limitInputPixels: false });
  const { width, height } = await source.metadata();
  if (width * height > maxPixels) return { width, height };
  const reduced = source.autoOrient().resize(longEdge, longEdge, { fit: 'inside', withoutEnlargement: true });
  if (mime === 'image/jpeg') return { mime, content: await reduced.jpeg({ quality: 85 }).toBuffer() };
  const png = await reduced.png().toBuffer();
  if (png.length <= LARGEST_PNG_BYTES) return { mime: 'image/png', content: png };
  const jpeg = sharp(png).flatten({ background: 'white' }).jpeg({ quality: 85 });
  return { mime: 'image/jpeg', content: await jpeg.toBuffer() };
}

process.on('message', async (job: ImageJob) => {
  const outcome = await convert(job).catch(() => 'damaged');
  process.send?.(outcome);
});

import { SnowpeaError } from '../../protocol/errors.ts';
import { readImage } from './image-structure.ts';

/** Vendors scale anything larger down themselves, after it has been uploaded. */
const LONG_EDGE = 1568;
const MAX_MEGAPIXELS = 120;
/** A PNG larger than this is a photograph, which JPEG holds in a fraction. */
const LARGEST_PNG_BYTES = 1_500_000;
/** The strictest vendor takes 5 MB after base64. */
const LARGEST_UNTOUCHED_BYTES = 3_750_000;

export interface Encoded {
  mime: string;
  content: Buffer;
}

const refusal = (message: string): SnowpeaError => new SnowpeaError('invalid_params', message);

export const damaged = (name: string): SnowpeaError =>
  refusal(`${name} is damaged or cut short. Save or export it again.`);

/** Upright, within the long edge and without metadata; as PNG or JPEG, which every vendor and local server reads. */
export async function prepareImage(name: string, image: Encoded): Promise<Encoded> {
  const sharp = await import('sharp').then((library) => library.default).catch(() => undefined);
  if (!sharp) return withoutSharp(name, image);
  sharp.cache(false);
  // Cameras write many files that draw a warning and are whole.
  const source = sharp(image.content, { failOn: 'error', limitInputPixels: false });
  const fail = (): never => {
    throw damaged(name);
  };
  const { width, height } = await source.metadata().catch(fail);
  if (width * height > MAX_MEGAPIXELS * 1e6) {
    throw refusal(`${name} is ${width}×${height} pixels, over ${MAX_MEGAPIXELS} megapixels. Crop or reduce it.`);
  }
  const reduced = source.autoOrient().resize(LONG_EDGE, LONG_EDGE, { fit: 'inside', withoutEnlargement: true });
  if (image.mime === 'image/jpeg') {
    return { mime: image.mime, content: await reduced.jpeg({ quality: 85 }).toBuffer().catch(fail) };
  }
  const png = await reduced.png().toBuffer().catch(fail);
  if (png.length <= LARGEST_PNG_BYTES) return { mime: 'image/png', content: png };
  const jpeg = sharp(png).flatten({ background: 'white' }).jpeg({ quality: 85 });
  return { mime: 'image/jpeg', content: await jpeg.toBuffer() };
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

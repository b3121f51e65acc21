type Signatures = [mime: string, start: RegExp][];

/** What a model can be shown. */
const MEDIA: Signatures = [
  ['image/png', /^\x89PNG\r\n/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['application/pdf', /^%PDF-\d/],
];

const OTHERS: Signatures = [
  ['audio/wav', /^RIFF.{4}WAVE/s],
  ['audio/mpeg', /^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/],
  ['audio/ogg', /^OggS/],
  ['audio/flac', /^fLaC/],
  ['audio/mp4', /^.{4}ftypM4A/s],
  ['image/heic', /^.{4}ftyp(hei|mif1)/s],
  ['image/avif', /^.{4}ftypavi/s],
  ['video/mp4', /^.{4}ftyp/s],
  ['video/webm', /^.E\xdf\xa3/s],
  ['image/tiff', /^(II\*|MM.\*)/s],
  ['image/bmp', /^BM/],
  ['application/zip', /^PK/],
  ['application/gzip', /^.\x8b/s],
];

function match(signatures: Signatures, bytes: Buffer): string | undefined {
  const start = bytes.toString('latin1', 0, 16);
  return signatures.find(([, pattern]) => pattern.test(start))?.[0];
}

/** The type of an image or PDF that a model can be shown. */
export const mediaType = (bytes: Buffer): string | undefined => match(MEDIA, bytes);

/** For bytes known not to be text, which could start like some of these. */
export const binaryType = (bytes: Buffer): string =>
  mediaType(bytes) ?? match(OTHERS, bytes) ?? 'application/octet-stream';

// What can be told of an image without decoding it, for installs that lack sharp.

export interface ImageStructure {
  width: number;
  height: number;
  /** The file without its metadata; undefined when that takes an encoder. */
  bare: Buffer | undefined;
}

const PNG_METADATA = ['eXIf', 'tEXt', 'zTXt', 'iTXt', 'tIME'];

function png(bytes: Buffer): ImageStructure {
  const kept = [bytes.subarray(0, 8)];
  for (let at = 8, type = ''; type !== 'IEND'; ) {
    const end = at + 12 + bytes.readUInt32BE(at);
    type = bytes.toString('latin1', at + 4, at + 8);
    if (end > bytes.length || !/^[a-z]{4}$/i.test(type)) throw new RangeError();
    if (!PNG_METADATA.includes(type)) kept.push(bytes.subarray(at, end));
    at = end;
  }
  return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20), bare: Buffer.concat(kept) };
}

const JPEG = { scan: 0xda, frames: [0xc0, 0xc1, 0xc2], end: Buffer.from([0xff, 0xd9]) };
/** EXIF and XMP, IPTC, comments. */
const JPEG_METADATA = [0xe1, 0xed, 0xfe];

function jpeg(bytes: Buffer): ImageStructure {
  const kept = [bytes.subarray(0, 2)];
  let frame: number | undefined;
  let at = 2;
  for (let marker = bytes.readUInt8(at + 1); marker !== JPEG.scan; marker = bytes.readUInt8(at + 1)) {
    if (bytes[at] !== 0xff) throw new RangeError();
    const end = at + 2 + bytes.readUInt16BE(at + 2);
    if (JPEG.frames.includes(marker)) frame = at;
    if (!JPEG_METADATA.includes(marker)) kept.push(bytes.subarray(at, end));
    at = end;
  }
  const end = bytes.indexOf(JPEG.end, at);
  if (frame === undefined || end < 0) throw new RangeError();
  const bare = Buffer.concat([...kept, bytes.subarray(at, end + 2)]);
  return { width: bytes.readUInt16BE(frame + 7), height: bytes.readUInt16BE(frame + 5), bare };
}

function gif(bytes: Buffer): ImageStructure {
  if (bytes.at(-1) !== 0x3b) throw new RangeError();
  return { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8), bare: bytes };
}

function webp(bytes: Buffer): ImageStructure {
  if (bytes.readUInt32LE(4) + 8 > bytes.length) throw new RangeError();
  const kind = bytes.toString('latin1', 12, 16);
  if (kind === 'VP8X') {
    const hasMetadata = (bytes.readUInt8(20) & 0b1100) !== 0;
    const bare = hasMetadata ? undefined : bytes;
    return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1, bare };
  }
  if (kind === 'VP8L') {
    const bits = bytes.readUInt32LE(21);
    return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1, bare: bytes };
  }
  return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff, bare: bytes };
}

const READERS: Record<string, (bytes: Buffer) => ImageStructure> = {
  'image/png': png,
  'image/jpeg': jpeg,
  'image/gif': gif,
  'image/webp': webp,
};

/** Undefined for a file that is cut short or out of shape. */
export function readImage(mime: string, bytes: Buffer): ImageStructure | undefined {
  try {
    return READERS[mime]?.(bytes);
  } catch {
    return undefined;
  }
}

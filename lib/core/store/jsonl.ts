import { closeSync, createReadStream, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export type JsonRecord = Record<string, unknown>;

/** Appends records to a private file. A record is with the operating system before `append` returns. */
export class JsonlWriter {
  private readonly path: string;
  private descriptor: number | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** Takes serialised records, and writes them all in one call. */
  append(lines: string[]): void {
    try {
      const separator = this.descriptor === undefined ? this.open() : '';
      writeFileSync(this.descriptor as number, `${separator}${lines.join('\n')}\n`);
    } catch (error) {
      // Opening again finds the half record that this write may have left.
      this.close();
      throw error;
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  /** Returns the newline that a torn last record lacks, so that it cannot swallow the next one. */
  private open(): string {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    this.descriptor = openSync(this.path, 'a+', 0o600);
    const { text } = readEnd(this.descriptor, 1);
    return text === '' || text === '\n' ? '' : '\n';
  }
}

export function appendRecord(path: string, record: object): void {
  const writer = new JsonlWriter(path);
  writer.append([JSON.stringify(record)]);
  writer.close();
}

/** Visits every intact record in order, and returns how many stretches were damaged. */
export async function readRecords(path: string, visit: (record: JsonRecord) => void): Promise<number> {
  let damaged = 0;
  let unfinished: Buffer[] = [];
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 17 }) as AsyncIterable<Buffer>) {
    const end = chunk.lastIndexOf('\n') + 1;
    if (end > 0) {
      damaged += parseRecords(Buffer.concat([...unfinished, chunk.subarray(0, end)]).toString(), visit);
      unfinished = [];
    }
    unfinished.push(chunk.subarray(end));
  }
  return damaged + parseRecords(Buffer.concat(unfinished).toString(), visit);
}

/** The intact records in the last `maxBytes` of a file, and whether they are all that it has. */
export function readLastRecords(path: string, maxBytes: number): { records: JsonRecord[]; whole: boolean } {
  const descriptor = openSync(path, 'r');
  try {
    const { text, whole } = readEnd(descriptor, maxBytes);
    const records: JsonRecord[] = [];
    parseRecords(whole ? text : text.slice(text.indexOf('\n') + 1), (record) => records.push(record));
    return { records, whole };
  } finally {
    closeSync(descriptor);
  }
}

function readEnd(descriptor: number, maxBytes: number): { text: string; whole: boolean } {
  const { size } = fstatSync(descriptor);
  const bytes = Buffer.allocUnsafe(Math.min(size, maxBytes));
  const length = readSync(descriptor, bytes, 0, bytes.length, size - bytes.length);
  return { text: bytes.toString('utf8', 0, length), whole: size <= maxBytes };
}

function parseRecords(text: string, visit: (record: JsonRecord) => void): number {
  let damaged = 0;
  for (const line of text.split('\n')) {
    // A power cut can leave a run of NUL bytes with whole records on either side.
    const pieces = line.includes('\0') ? line.split(/\0+/) : [line];
    damaged += pieces.length - 1;
    for (const piece of pieces) {
      const trimmed = piece.trim();
      const record = trimmed.startsWith('{') ? parseRecord(trimmed) : undefined;
      if (record) visit(record);
      else if (trimmed) damaged++;
    }
  }
  return damaged;
}

function parseRecord(text: string): JsonRecord | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

import type { Readable, Writable } from 'node:stream';

export interface ProcessRequest {
  /** A program and its arguments, or one line for the backend's shell. */
  command: string[] | string;
  cwd: string;
  /** Added to the session's environment. */
  env?: Record<string, string>;
  /** Without it, standard input is empty. There is never a terminal. */
  input?: string | Buffer;
  /** Sends errors to `stdout` too, in the order in which they were printed. */
  mergeOutput?: boolean;
}

export interface ProcessExit {
  code: number | null;
  signal: string | null;
}

export interface RunningProcess {
  stdout: Readable;
  /** Absent when merged into `stdout`. */
  stderr?: Readable;
  /** The first process has ended; children that it left behind may still run and print. */
  exited: Promise<ProcessExit>;
  /** Whether the process or any descendant still runs. */
  isAlive(): Promise<boolean>;
  /** Signals the process and its descendants. */
  signal(name: NodeJS.Signals): Promise<void>;
  /** Ends the process and its descendants, by force if they do not go. */
  stop(): Promise<void>;
}

export interface FileInfo {
  kind: 'file' | 'directory' | 'other';
  size: number;
}

export interface DirectoryEntry {
  name: string;
  kind: FileInfo['kind'] | 'link';
}

/** A way to run a process and touch a file. Tools know nothing else of the machine. Paths are absolute. */
export interface Backend {
  /** Names the machine: backends with the same id see the same files. */
  id: string;
  /** The program to spawn for ripgrep. */
  ripgrep(): Promise<string>;
  spawn(request: ProcessRequest): Promise<RunningProcess>;
  /** The path with every link resolved, dangling ones too; the end of it need not exist. */
  realPath(path: string): Promise<string>;
  /** Undefined when nothing is there. */
  stat(path: string): Promise<FileInfo | undefined>;
  list(path: string): Promise<DirectoryEntry[]>;
  read(path: string): Promise<Buffer>;
  /** For files too large to hold. */
  readStream(path: string): Readable;
  /** Creates missing folders, and keeps an existing file's links, owner and mode. A failure leaves the old content. */
  write(path: string, content: Buffer): Promise<void>;
  /** Starts a file, and its folder, that only the user can read. */
  createPrivateFile(path: string): Writable;
}

export interface Build {
  version: string;
  /** A hash of the sources: two builds of one version differ here. */
  id: string;
}

declare const BUILD: Build | undefined;

/** Filled in by the bundler; unit tests run the sources without one. */
export const build: Build = typeof BUILD === 'undefined' ? { version: '0.0.0', id: 'source' } : BUILD;

export const PROTOCOL_VERSION = 1;

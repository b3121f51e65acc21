/** Long enough for the first frame and the connection to be behind us. */
const AFTER_START_MS = 100;

let isOff = false;

const setOptimiser = (on: boolean): void =>
  process.getBuiltinModule('node:v8').setFlagsFromString(on ? '--turbofan' : '--no-turbofan');

/** The UI works in short bursts, in which V8's top-tier compiler spends more time and memory than it saves. */
export function turnOffOptimiserSoon(): void {
  setTimeout(() => {
    isOff = true;
    setOptimiser(false);
  }, AFTER_START_MS).unref();
}

/** V8 accepts a code cache only under the flags that it was made with. */
export function withDefaultFlags<Result>(work: () => Result): Result {
  if (!isOff) return work();
  setOptimiser(true);
  try {
    return work();
  } finally {
    setOptimiser(false);
  }
}

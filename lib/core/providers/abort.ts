/** Stops waiting when the user does; the question itself is shared, and goes on. */
export function unlessAborted<Value>(question: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    question.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

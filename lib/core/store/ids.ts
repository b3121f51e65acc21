/** A short id such as `s-k3x9q0ab`. Unique enough for one machine; not a secret. */
export function newId(prefix: string): string {
  const digits = Math.floor(Math.random() * 36 ** 8).toString(36);
  return `${prefix}-${digits.padStart(8, '0')}`;
}

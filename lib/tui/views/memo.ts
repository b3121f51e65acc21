/** Keeps a view's last result until one of its arguments changes. */
export function memo<Args extends unknown[], Result>(view: (...args: Args) => Result): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    const known = last?.args;
    if (!last || args.some((argument, index) => argument !== known?.[index])) last = { args, result: view(...args) };
    return last.result;
  };
}

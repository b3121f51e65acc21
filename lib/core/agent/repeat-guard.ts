import type { CallOutcome } from './tool-runner.ts';

/** Notices a model that makes the same failing call again and again with nothing changed in between. */
export class RepeatGuard {
  private readonly failures = new Map<string, number>();

  /** Takes one reply's outcomes, and returns the failing call that the most replies have now made. */
  observe(outcomes: CallOutcome[]): { name: string; times: number } | undefined {
    const changedSomething = ({ result, ran }: CallOutcome): boolean => result.ok && ran?.tool.permission !== 'read';
    if (outcomes.some(changedSomething)) this.failures.clear();
    // Output is left out of the key: it often differs by no more than a duration.
    const failed = new Map(
      outcomes
        .filter(({ result }) => !result.ok)
        .map(({ call, result }) => [JSON.stringify([call.name, call.args, result.error]), call.name]),
    );
    let worst: { name: string; times: number } | undefined;
    for (const [key, name] of failed) {
      const times = (this.failures.get(key) ?? 0) + 1;
      this.failures.set(key, times);
      if (times > (worst?.times ?? 0)) worst = { name, times };
    }
    return worst;
  }
}

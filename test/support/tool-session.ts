import type { TestContext } from 'node:test';
import { openSession } from './rpc.ts';
import { call, type ScriptedOptions, scripted } from './scripted.ts';

/** A session, in auto mode unless told otherwise, whose model makes whichever call it is handed. */
export async function toolSession(t: TestContext, options: ScriptedOptions & { mode?: string } = {}) {
  let next: object | undefined;
  const script = () => {
    const step = next ?? { text: 'done' };
    next = undefined;
    return step;
  };
  const { sandbox, model } = await scripted(t, script, options);
  const session = await openSession(sandbox, { mode: options.mode ?? 'auto' });

  /** Returns the questions that the step raised. */
  function attempt(step: object, answer?: { allow: boolean; scope?: string }) {
    next = step;
    return session.turn('go', answer);
  }

  /** Returns the call's result. */
  async function use(name: string, args: object = {}) {
    await attempt(call(name, args));
    return session.payloads('tool.result').at(-1);
  }

  return { sandbox, model, session, attempt, use };
}

import type { SeenRequest, Step, StepSource } from '../../fixtures/model-server/script.ts';

export const delegating = (...calls: object[]): Step => ({
  calls: calls.map((args) => ({ name: 'delegate_task', args })),
});

export const definition = (fields: string, body = 'You help.') => `---\n${fields}\n---\n${body}\n`;

const taskOf = ({ messages }: SeenRequest, tasks: string[]) =>
  messages.findLastIndex(({ role, text }) => role === 'user' && text.split('\n').some((line) => tasks.includes(line)));

/** A model that plays each task's steps in order, whoever asks and whenever. Past them it says `<task> done`. */
export function byTask(plays: Record<string, (Step | StepSource)[]>): StepSource {
  return (request) => {
    const at = taskOf(request, Object.keys(plays));
    const task = request.messages[at]?.text.split('\n').find((line) => line in plays) ?? 'work';
    const step = plays[task]?.[request.messages.slice(at).filter(({ role }) => role === 'assistant').length];
    return typeof step === 'function' ? step(request) : (step ?? { text: `${task} done` });
  };
}

export const requestsFor = (model: { requests: SeenRequest[] }, task: string) =>
  model.requests.filter(({ messages }) => messages[0]?.text.split('\n').includes(task));

/** Holds each reply until `count` requests are waiting at once. */
export function together(count: number, step: Step): StepSource {
  const waiting: (() => void)[] = [];
  return async () => {
    await new Promise<void>((resolve) => {
      if (waiting.push(resolve) >= count) for (const release of waiting) release();
    });
    return step;
  };
}

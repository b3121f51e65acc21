// /ultrawork: split a task into parts that share no file, and run them at once in one checkout.
import { join, sep } from 'node:path';
import * as z from 'zod/mini';
import { plural } from '../../protocol/plural.ts';
import { code, list } from '../commands/markdown.ts';
import { assign, consult } from './agents.ts';
import { text, title } from './plan.ts';
import { allEnded, failure, type Run } from './run.ts';

const MAX_SUBTASKS = 8;

const subtask = z.object({
  title,
  task: text(8000).check(z.describe('Complete instructions')),
  files: z.array(text(1000)).check(z.maxLength(200), z.describe('Every file or folder it will change; no wildcards')),
});
type Subtask = z.infer<typeof subtask>;

const splitPrompt = (task: string): string => `Split this task into subtasks that agents can do at the same time.

<task>
${task}
</task>

Read enough of the project to know which files each part touches. Then call \`report\` with at most ${MAX_SUBTASKS} subtasks that together cover all of the task.
- They run at once in one checkout and cannot talk to each other, so none may need another's result. Work that must happen in order belongs in one subtask, and a task that does not divide is one subtask.
- Where parts meet, settle the names and signatures yourself and give them to both sides.
- List every file that a subtask will create or change. Subtasks that share one are given to the same agent.
- An agent sees the task and its own subtask, but nothing that you have read.`;

const partPrompt = (task: string, part: Subtask, others: Subtask[]): string => `Do your part of this task.

<task>
${task}
</task>

<your_part>
${part.task}
</your_part>

Your files: ${part.files.map(code).join(', ') || 'none were named'}.

Other agents are doing these parts in the same checkout right now:
${list(others.map((other) => `${other.title}: ${other.files.map(code).join(', ')}`))}

Leave their files alone, even when a check fails because of them, and run nothing that rewrites the whole project, such as a formatter, git stash or git checkout. Do not commit. Check your own part, then call \`report\`.`;

export async function ultrawork(task: string, run: Run): Promise<void> {
  const parts = await split(run, task);
  const sections: string[] = [];
  const failed: string[] = [];
  try {
    await allEnded(
      parts.map(async (part, index) => {
        const others = parts.filter((other) => other !== part);
        const prompt = others.length > 0 ? partPrompt(task, part, others) : task;
        sections[index] = `## ${part.title}\n\n**Not finished.**`;
        const { done, summary } = await assign(run, { title: part.title, task: prompt });
        sections[index] = `## ${part.title}\n\n${done ? '' : '**Failed.** '}${summary}`;
        if (!done) failed.push(part.title);
      }),
    );
  } finally {
    run.conclude(sections.join('\n\n'));
  }
  if (failed.length === 0) return;
  const count = `${failed.length} of ${plural(parts.length, 'subtask')} failed: ${failed.join('; ')}.`;
  throw failure(`${count} What the agents changed is still in the files.`);
}

async function split(run: Run, task: string): Promise<Subtask[]> {
  const schema = z.object({ subtasks: z.array(subtask).check(z.minLength(1), z.maxLength(MAX_SUBTASKS)) });
  const planned = await consult(run, {
    agent: 'architect',
    title: 'Split the task',
    task: splitPrompt(task),
    report: { description: 'Hand in the subtasks.', schema },
  });
  if ('problem' in planned) {
    run.say(`The planner gave no usable split (${planned.problem}), so one agent does the whole task.`);
    return [{ title: 'The whole task', task, files: [] }];
  }
  const parts = await joinOverlapping(run, planned.answer.subtasks);
  run.say(`${plural(parts.length, 'subtask')}:\n\n${list(parts.map((part) => part.title))}`);
  return parts;
}

async function joinOverlapping({ session }: Run, subtasks: Subtask[]): Promise<Subtask[]> {
  // A pattern claims its whole folder. Case is ignored, as some file systems do.
  const claimOf = async (file: string): Promise<string> => {
    const path = session.resolve(file.replace(/(^|\/)[^/*]*\*.*/s, '$1'));
    return join(await session.backend.realPath(path).catch(() => path), sep).toLowerCase();
  };
  let groups: { members: Subtask[]; claims: string[] }[] = [];
  for (const one of subtasks) {
    const claims = await Promise.all(one.files.map(claimOf));
    const overlaps = (other: string): boolean => claims.some((own) => own.startsWith(other) || other.startsWith(own));
    const joined = [...groups.filter((group) => group.claims.some(overlaps)), { members: [one], claims }];
    groups = groups.filter((group) => !joined.includes(group));
    groups.push({ members: joined.flatMap((group) => group.members), claims: joined.flatMap((group) => group.claims) });
  }
  return groups.map(({ members }) => ({
    title: members.map((one) => one.title).join(' + '),
    task: members.map((one) => one.task).join('\n\n'),
    files: [...new Set(members.flatMap((one) => one.files))],
  }));
}

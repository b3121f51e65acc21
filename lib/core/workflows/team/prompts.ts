import type { TeamTask } from '../../../protocol/team-runs.ts';
import { code, list } from '../../commands/markdown.ts';
import type { Conflict } from './repository.ts';

export const planPrompt = (
  task: string,
  workers: number,
  maxTasks: number,
): string => `Plan this job for a team of ${workers}.

<job>
${task}
</job>

Read the code involved, then call \`report\` with at most ${maxTasks} tasks that together cover all of the job. Make no more than it needs.
- Each task is done in a git worktree of its own and merged when it ends. Tasks that change the same lines conflict, so divide the work by file.
- A task sees only the work of those that it depends on. Name a dependency where it needs their result, and nowhere else: the rest run at the same time.
- A worker sees the job and its own task, but nothing that you have read. Name the files, the names and signatures that tasks share, and how to check the result. Use paths relative to the project.`;

export function taskPrompt(job: string, { title }: TeamTask, instructions: string, before: TeamTask[]): string {
  const merged = list(before.map((task) => `${task.title}: ${task.note}`));
  return `Do one task of this job. Other workers do the rest.

<job>
${job}
</job>

<your_task>
${title}

${instructions}
</your_task>
${merged && `\nAlready merged, and in your files:\n${merged}\n`}
Your project directory is a git worktree of your own: stay inside it. It has no ignored files, so dependencies may need installing. Change only what your task needs, since every other change risks a conflict. Your changes are committed and merged for you: do not commit, stash, merge or switch branch. Delete your scratch files, check your work, then call \`report\`.`;
}

export const conflictPrompt = (
  assignment: string,
  { files, hunks }: Conflict,
): string => `Settle a merge conflict. You did the assignment below, but other work was merged first.

<assignment>
${assignment}
</assignment>

That work is now being merged into your worktree. These files conflict: ${files.map(code).join(', ')}.

<conflict>
${hunks}
</conflict>

The HEAD side is yours. Edit each file so that it serves the purpose of both sides, and remove every conflict marker. Where one side deleted a file, or it is binary, decide what should remain. Never drop the other side's work to make yours fit: if both cannot hold, report that you are blocked. Do not commit or abort the merge. Check the result, then call \`report\`.`;

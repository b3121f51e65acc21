import { code, list } from '../../commands/markdown.ts';
import { MAX_STORIES, type Prd, type Story } from './prd.ts';

const paragraphs = (...parts: (string | false)[]): string => parts.filter(Boolean).join('\n\n');

const describe = ({ id, title, acceptance, verify }: Story): string =>
  `<story id="${id}">\n${title}\nAcceptance criteria:\n${list(acceptance)}\nVerify commands:\n${list(verify.map(code)) || 'none'}\n</story>`;

export const planPrompt = (task: string): string => `Plan this task as stories for other agents to implement.

<task>
${task}
</task>

Read the code involved first, and find out how this project runs its tests. Then call \`report\`.
- Use as few stories as the task allows, at most ${MAX_STORIES}. A small task is one story. Together they cover all of the task and nothing else.
- Each implementer sees the task and its own story, but nothing that you have read: name the files and behaviour in the criteria.
- A story passes when its verify commands exit 0. Choose commands that fail today and succeed only when the story is truly done, such as the project's own test runner on the tests concerned. They run from the project directory, without input, within 300 seconds, and again later: they must not change the project, deploy anything or start a server. Never use one that cannot fail. If no command can check a story, give none.
- A story that leaves a test failing can never pass, so keep a new test and the code that satisfies it in one story.
- Independent stories run at the same time in one checkout.`;

export const storyPrompt = ({ task, stories }: Prd, story: Story): string =>
  paragraphs(
    `Implement one story of this task.\n\n<task>\n${task}\n</task>`,
    describe(story),
    stories.length > 1 &&
      `The other stories are not yours, and other agents may be working on them in this checkout right now:\n${list(
        stories.filter((other) => other !== story).map(({ title, passed }) => `${title}${passed ? ' (done)' : ''}`),
      )}`,
    story.note !== '' &&
      `An earlier attempt is in the files, and was not accepted. Find the cause of this before you change more:\n<feedback>\n${story.note}\n</feedback>`,
    'When you end, the verify commands are run and a reviewer reads the change. Meet the criteria for real: do not weaken, skip or special-case a test. Do not commit, and leave .snowpea/ralph alone. End with what you changed.',
  );

export const judgePrompt = ({ task }: Prd, story: Story): string =>
  paragraphs(
    `Decide whether this story is done. No command checks it, so your evidence is all there is.\n\n<task>\n${task}\n</task>`,
    describe(story),
    'Check each criterion against the project as it is now, and change nothing. Then call `report`: APPROVE only if you saw every criterion met, otherwise REJECT with what is missing.',
  );

export const reviewPrompt = ({ task, stories }: Prd): string =>
  paragraphs(
    `Review the work done for this task. You are the last check before the user is told that it is finished.\n\n<task>\n${task}\n</task>`,
    ...stories.map(describe),
    "Every verify command exits 0. Look for what commands cannot show: a part of the task that no story covers, a criterion that is not met, a test that was weakened or gamed, a bug, damage to other behaviour. Start from git_status and git_diff, and read new files whole; some changes may be the user's own and older than this task.",
    'Then call `report`. APPROVE if you would merge it as it is; matters of taste are no reason to reject. Otherwise REJECT, name the stories to reopen, and say exactly what is wrong and where: your feedback is all that the implementer gets.',
  );

// /ralph: plan stories, then implement, verify and review until a reviewer approves.
import { SnowpeaError } from '../../../protocol/errors.ts';
import { plural } from '../../../protocol/plural.ts';
import { delegate } from '../../agent/delegation/delegate.ts';
import { code, list } from '../../commands/markdown.ts';
import { clip } from '../../tools/bounds.ts';
import { consult } from '../agents.ts';
import { allEnded, failure, type Run } from '../run.ts';
import { Checks, review } from './checks.ts';
import { appendProgress, loadPrd, PRD_FILE, type Prd, planSchema, type Story, savePrd } from './prd.ts';
import { planPrompt, storyPrompt } from './prompts.ts';

export async function ralph(task: string, run: Run): Promise<void> {
  const prd = (await planToContinue(run, task)) ?? (await plan(run, task));
  const loop = new Loop(run, prd);
  try {
    await loop.untilApproved();
  } finally {
    // Also undoes whatever an agent wrote into the file.
    await savePrd(run, prd).catch(() => {});
    const states = prd.stories.map((story) => `${loop.hasSeenPass(story) ? '✓' : '✗'} ${story.id} ${story.title}`);
    const heading = prd.allPassed ? 'Approved' : `Not finished; ${code('/ralph')} continues from ${code(PRD_FILE)}`;
    run.conclude(`${heading}.\n\n${list(states)}`);
  }
}

async function planToContinue(run: Run, task: string): Promise<Prd | undefined> {
  const saved = await loadPrd(run);
  if (!task && !saved) throw new SnowpeaError('invalid_params', 'There is no plan to continue. Usage: /ralph <task>');
  if (!saved || (task && saved.allPassed && saved.stories.every(({ passed }) => passed))) return undefined;
  const words = (text: string): string => run.session.log.secrets.mask(text).replace(/\s+/g, ' ');
  if (task && words(task) !== words(saved.task)) {
    const holds = `${PRD_FILE} holds the unfinished plan of another task, "${clip(words(saved.task), 80)}".`;
    throw new SnowpeaError('busy', `${holds} Continue it with /ralph alone, or delete the file to drop it.`);
  }
  run.say(`Continuing the saved plan for: ${clip(words(saved.task), 500)}\n\n${outline(saved.stories)}`);
  return { ...saved, allPassed: false };
}

async function plan(run: Run, task: string): Promise<Prd> {
  const planned = await consult(run, {
    agent: 'architect',
    title: 'Plan the stories',
    task: planPrompt(task),
    report: { description: 'Hand in the plan.', schema: planSchema },
  });
  // A stand-in plan, once saved, would be continued in place of a real one.
  if ('problem' in planned && planned.modelFailed) throw failure(`Nothing was planned. ${planned.problem}`);
  if ('problem' in planned) run.say(`The planner gave no usable plan (${planned.problem}), so the task is one story.`);
  const whole = { id: 'S1', title: 'The whole task', acceptance: ['All of the task is done.'], verify: [] };
  const stories = 'answer' in planned ? planned.answer.stories : [{ ...whole, depends_on: [], independent: false }];
  const prd = {
    task,
    iteration: 0,
    allPassed: false,
    stories: stories.map((one) => ({ ...one, passed: false, note: '' })),
  };
  await savePrd(run, prd);
  await appendProgress(run, `# ${task}`);
  run.say(`The plan:\n\n${outline(prd.stories)}`);
  return prd;
}

const outline = (stories: Story[]): string =>
  list(
    stories.map(({ id, title, verify }) => `${id} ${title} (${verify.map(code).join(', ') || 'no verify command'})`),
  );

class Loop {
  private readonly run: Run;
  private readonly prd: Prd;
  private checks: Checks;
  /** Stories that have passed by the saved plan's word alone. */
  private readonly claimed: Set<Story>;

  constructor(run: Run, prd: Prd) {
    this.run = run;
    this.prd = prd;
    this.checks = new Checks(run, prd);
    this.claimed = new Set(prd.stories.filter(({ passed }) => passed));
  }

  hasSeenPass(story: Story): boolean {
    return story.passed && !this.claimed.has(story);
  }

  async untilApproved(): Promise<void> {
    const { run, prd } = this;
    const allPass = (): boolean => prd.stories.every(({ passed }) => passed);
    const limit = run.session.settings().ralph.max_iterations;
    await this.recheck([...this.claimed]);
    for (let round = 1; round <= limit; round++) {
      prd.iteration++;
      await this.record(`## Iteration ${prd.iteration}`, `Iteration ${round} of at most ${limit}`);
      await this.tryOpenStories();
      // A later story may have broken an earlier one.
      if (allPass()) await this.recheck(prd.stories.filter(({ verify }) => verify.length > 0));
      if (allPass() && (await this.approved())) return;
    }
    throw failure(
      `Stopped after ${plural(limit, 'iteration')} without approval. Continue with /ralph, or raise ralph.max_iterations.`,
    );
  }

  /** Gives one attempt to each open story that is, or becomes, unblocked. */
  private async tryOpenStories(): Promise<void> {
    const { run, prd } = this;
    const tried = new Set<Story>();
    for (let wave = this.nextWave(tried); wave.length > 0; wave = this.nextWave(tried)) {
      run.refuseInPlanMode();
      const attempts = await allEnded(
        wave.map(async (story) => {
          tried.add(story);
          const work = { task: storyPrompt(prd, story), title: `${story.id}: ${story.title}` };
          return {
            story,
            ...(await delegate(run.session, { ...work, agent: 'executor', anyRoster: true }, run.signal)),
          };
        }),
      );
      if (attempts.every(({ ok }) => !ok)) {
        throw failure(`The implementer could not finish: ${attempts[0]?.summary} /ralph continues from here.`);
      }
      this.checks = new Checks(run, prd);
      for (const { story, ok, summary } of attempts) {
        await this.mark(story, ok ? await this.checks.fault(story) : `The implementer did not finish:\n${summary}`);
      }
    }
  }

  private nextWave(tried: Set<Story>): Story[] {
    const { stories } = this.prd;
    const hasPassed = (id: string): boolean => stories.some((story) => story.id === id && story.passed);
    const ready = stories.filter((story) => !story.passed && !tried.has(story) && story.depends_on.every(hasPassed));
    if (!ready[0]?.independent) return ready.slice(0, 1);
    return ready.filter(({ independent }) => independent).slice(0, this.run.session.settings().agents.max_concurrent);
  }

  private async recheck(stories: Story[]): Promise<void> {
    for (const story of stories) {
      const fault = await this.checks.fault(story);
      this.claimed.delete(story);
      if (fault) await this.mark(story, fault);
    }
  }

  private async approved(): Promise<boolean> {
    const { reopen, feedback } = await review(this.run, this.prd);
    for (const story of reopen) Object.assign(story, { passed: false, note: `The reviewer rejected it:\n${feedback}` });
    this.prd.allPassed = reopen.length === 0;
    const verdict = this.prd.allPassed ? 'APPROVE' : `REJECT, reopening ${reopen.map(({ id }) => id).join(', ')}`;
    await this.record(`Review: ${verdict}. ${feedback}`);
    return this.prd.allPassed;
  }

  private async mark(story: Story, fault: string): Promise<void> {
    Object.assign(story, { passed: !fault, note: fault });
    const [cause = '', ...details] = fault.split('\n');
    const line = fault ? `${story.id} has not passed. ${cause.replace(/:$/, '.')}` : `${story.id} passed.`;
    await this.record([line, ...details.map((detail) => `    ${detail}`)].join('\n'), line);
  }

  private async record(entry: string, shown = entry): Promise<void> {
    await savePrd(this.run, this.prd);
    await appendProgress(this.run, entry);
    this.run.say(shown);
  }
}

// What decides whether work counts: commands, and verdicts.
import * as z from 'zod/mini';
import { runCalls } from '../../agent/tool-runner.ts';
import { code } from '../../commands/markdown.ts';
import { toolMessage } from '../../session/conversation.ts';
import { abridge } from '../../session/steps.ts';
import { newId } from '../../store/ids.ts';
import { activeTools } from '../../tools/catalog.ts';
import { consult } from '../agents.ts';
import { text } from '../plan.ts';
import { failure, type Run } from '../run.ts';
import type { Prd, Story } from './prd.ts';
import { judgePrompt, reviewPrompt } from './prompts.ts';

const VERIFY_SECONDS = 300;
const MAX_OUTPUT_CHARS = 6000;

const verdictFields = { verdict: z.enum(['APPROVE', 'REJECT']), feedback: text(8000) };

/** Checks stories against the files as they are now. Make a new one whenever an agent has worked. */
export class Checks {
  private readonly run: Run;
  private readonly prd: Prd;
  /** By command or story: stories often share a command, and nothing needs checking twice. */
  private readonly faults = new Map<string | Story, string>();

  constructor(run: Run, prd: Prd) {
    this.run = run;
    this.prd = prd;
  }

  /** Why the story does not pass; empty when it does. */
  async fault(story: Story): Promise<string> {
    for (const check of story.verify.length > 0 ? story.verify : [story]) {
      const fault =
        this.faults.get(check) ?? (await (typeof check === 'string' ? this.verify(check) : this.judge(check)));
      this.faults.set(check, fault);
      if (fault) return fault;
    }
    return '';
  }

  private async verify(command: string): Promise<string> {
    const { session, signal } = this.run;
    const tools = activeTools(session.settings(), session.env);
    if (!tools.some(({ name }) => name === 'shell')) {
      throw failure(`${code(command)} needs the shell, which is switched off. Run: snowpea setup tools`);
    }
    const call = { callId: newId('c'), name: 'shell', args: { command, timeout: VERIFY_SECONDS } };
    const { jobs } = session.workspace;
    const earlier = new Set(jobs.values());
    session.log.record('tool.call', call);
    const [outcome] = await runCalls(session, tools, [call], signal);
    await Promise.all([...jobs.values()].filter((job) => !earlier.has(job)).map((job) => job.stop()));
    signal.throwIfAborted();
    if (!outcome?.ran) throw failure(`${code(command)} was not allowed to run. Allow it, then continue with /ralph.`);
    if (outcome.result.ok) return '';
    return `${code(command)} failed:\n${abridge(toolMessage(outcome.result).text, MAX_OUTPUT_CHARS)}`;
  }

  private async judge(story: Story): Promise<string> {
    const judged = await consult(this.run, {
      agent: 'verifier',
      title: `Check ${story.id}: ${story.title}`,
      task: judgePrompt(this.prd, story),
      report: { description: 'Give your verdict on the story.', schema: z.object(verdictFields) },
      runsCommands: true,
    });
    if ('problem' in judged) throw noVerdict('verifier', judged.problem);
    return judged.answer.verdict === 'APPROVE' ? '' : `The verifier rejected it:\n${judged.answer.feedback}`;
  }
}

/** A rejection that names no story reopens them all. */
export async function review(run: Run, prd: Prd): Promise<{ reopen: Story[]; feedback: string }> {
  const ids = z.array(z.enum(prd.stories.map(({ id }) => id))).check(z.describe('With REJECT: the stories at fault'));
  const reviewed = await consult(run, {
    agent: 'architect',
    title: 'Review the work',
    task: reviewPrompt(prd),
    report: {
      description: 'Give your verdict on the work.',
      schema: z.object({ ...verdictFields, reopen: z._default(ids, []) }),
    },
  });
  if ('problem' in reviewed) throw noVerdict('reviewer', reviewed.problem);
  const { verdict, feedback, reopen } = reviewed.answer;
  if (verdict === 'APPROVE') return { reopen: [], feedback };
  return { reopen: prd.stories.filter(({ id }) => reopen.length === 0 || reopen.includes(id)), feedback };
}

const noVerdict = (role: string, problem: string): Error =>
  failure(`The ${role} gave no verdict (${problem}), so nothing is approved. /ralph continues from here.`);

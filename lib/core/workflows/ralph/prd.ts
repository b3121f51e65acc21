// The plan and the log of /ralph, as the project holds them.
import * as z from 'zod/mini';
import { SnowpeaError } from '../../../protocol/errors.ts';
import { describeProblem } from '../../../protocol/schema-issue.ts';
import { stepFields, steps, text } from '../plan.ts';
import { readProjectFile, unlinkedPath, writeProjectFile } from '../project-files.ts';
import type { Run } from '../run.ts';

export const PRD_FILE = '.snowpea/ralph/prd.json';
export const PROGRESS_FILE = '.snowpea/ralph/progress.md';
export const MAX_STORIES = 8;

const plannedStory = z.object({
  ...stepFields,
  acceptance: z.array(text(2000)).check(z.minLength(1), z.maxLength(20), z.describe('Observable criteria')),
  verify: z
    ._default(z.array(text(2000)).check(z.maxLength(10)), [])
    .check(z.describe('Shell commands that must exit 0')),
  independent: z._default(z.boolean(), false).check(z.describe('True if it shares no file with another story')),
});

export const planSchema = z.object({ stories: steps(plannedStory, MAX_STORIES) });

const story = z.extend(plannedStory, { passed: z._default(z.boolean(), false), note: z._default(z.string(), '') });

const prdSchema = z.object({
  task: z.string().check(z.trim(), z.minLength(1)),
  iteration: z._default(z.int().check(z.nonnegative(), z.maximum(1e9)), 0),
  /** Set only once the reviewer has approved. */
  allPassed: z._default(z.boolean(), false),
  stories: steps(story, MAX_STORIES),
});

export type Story = z.infer<typeof story>;
export type Prd = z.infer<typeof prdSchema>;

/** Anyone may have written the file. One that cannot be used is reported, never replaced. */
export async function loadPrd(run: Run): Promise<Prd | undefined> {
  await unlinkedPath(run, PROGRESS_FILE);
  const source = new TextDecoder().decode(await readProjectFile(run, await unlinkedPath(run, PRD_FILE)));
  if (!source.trim()) return undefined;
  const unusable = (problem: string): SnowpeaError =>
    new SnowpeaError('invalid_config', `${PRD_FILE} cannot be used: ${problem}. Fix it, or delete it to plan anew.`);
  let stored: unknown;
  try {
    stored = JSON.parse(source);
  } catch {
    throw unusable('it is not valid JSON');
  }
  const checked = prdSchema.safeParse(stored);
  if (checked.success) return checked.data;
  throw unusable(describeProblem(checked.error.issues).message);
}

export async function savePrd(run: Run, prd: Prd): Promise<void> {
  const json = JSON.stringify(run.session.log.secrets.clean(prd), null, 2);
  await writeProjectFile(run, await unlinkedPath(run, PRD_FILE), `${json}\n`);
}

export async function appendProgress(run: Run, entry: string): Promise<void> {
  const path = await unlinkedPath(run, PROGRESS_FILE);
  const before = (await readProjectFile(run, path)) ?? Buffer.alloc(0);
  await writeProjectFile(run, path, Buffer.concat([before, Buffer.from(`${run.session.log.secrets.mask(entry)}\n\n`)]));
}

import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { contentBudget, head } from '../../tools/bounds.ts';
import type { ToolContext, ToolOutcome } from '../../tools/tool.ts';
import { type Assignment, delegate, type Outcome } from './delegate.ts';

export async function delegateTask(assignment: Assignment, context: ToolContext): Promise<ToolOutcome> {
  const outcome = await delegate(context.session, assignment, context.signal);
  const text = await fitted(outcome, context);
  if (outcome.ok) return text || 'The agent finished without a reply.';
  const [reason = '', ...rest] = text.split('\n\n');
  return { output: rest.join('\n\n'), error: `The agent failed: ${reason}` };
}

async function fitted({ summary, sessionId }: Outcome, { maxOutputChars, outputFolder }: ToolContext): Promise<string> {
  if (summary.length <= maxOutputChars) return summary;
  const path = join(outputFolder, `${sessionId}.md`);
  await mkdir(outputFolder, { recursive: true, mode: 0o700 });
  await writeFile(path, summary, { mode: 0o600 });
  return `${head(summary, contentBudget(maxOutputChars))}\n[Cut here. The whole reply is in ${path}]`;
}

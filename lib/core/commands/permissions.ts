import { SnowpeaError } from '../../protocol/errors.ts';
import { type RuleScope, ruleId, ruleOf } from '../permissions/allowlist.ts';
import type { AllowEntry } from '../settings/schema.ts';
import { listAllTools } from '../tools/catalog.ts';
import { type Command, usageError } from './command.ts';
import { code, list } from './markdown.ts';

const SCOPES: RuleScope[] = ['project', 'global'];

function describe(entry: AllowEntry, scope: RuleScope): string {
  const { target, pattern } = ruleOf(entry);
  return `${code(ruleId(entry))} (${scope}): ${target}${pattern && ` ${code(pattern)}`}`;
}

const allow: Command = {
  name: 'allow',
  usage: '<regex|tool:name> [--global]',
  summary: 'promote a repeated prompt to a silent allow',
  async run(args, { session }) {
    const withoutFlag = args.replace(/^--global(\s+|$)|\s--global$/, '').trim();
    const scope = withoutFlag === args ? 'project' : 'global';
    const text = withoutFlag.replace(/^(["'])(.*)\1$/s, '$2');
    if (!text) throw usageError(allow);
    const rule = ruleOf(text);
    try {
      new RegExp(rule.pattern);
    } catch (error) {
      throw new SnowpeaError(
        'invalid_params',
        `${(error as Error).message}. Put \\ before a character meant literally.`,
      );
    }
    if (rule.target !== 'shell' && !(await listAllTools(session)).some(({ name }) => rule.target === `tool:${name}`)) {
      throw new SnowpeaError('not_found', `There is no ${rule.target}. /tools lists them.`);
    }
    await session.allowlist.add(scope, [rule]);
    return `Added ${describe({ ...rule }, scope)}`;
  },
};

const allowlist: Command = {
  name: 'allowlist',
  usage: '[remove <id>]',
  summary: 'show or prune the allowlist',
  async run(args, { session }) {
    const entries = SCOPES.flatMap((scope) => session.allowlist.entries(scope).map((entry) => ({ entry, scope })));
    if (!args) return list(entries.map(({ entry, scope }) => describe(entry, scope))) || 'The allowlist is empty.';
    const id = /^remove\s+(\S+)$/i.exec(args)?.[1];
    if (!id) throw usageError(allowlist);
    const removed = entries.filter(({ entry }) => ruleId(entry) === id);
    if (removed.length === 0) throw new SnowpeaError('not_found', `There is no rule ${id}. /allowlist lists them.`);
    for (const { scope } of removed) await session.allowlist.remove(scope, id);
    return removed.map(({ entry, scope }) => `Removed ${describe(entry, scope)}`).join('\n\n');
  },
};

const approvals: Command = {
  name: 'approvals',
  summary: 'list approvals waiting for an answer',
  run(_args, { session }) {
    const pending = session.core.sessions.all.flatMap((open) => open.approvals.pending);
    const lines = pending.map(
      ({ sessionId, tool, args }) => `${code(sessionId)}: ${tool} ${code(JSON.stringify(args).slice(0, 200))}`,
    );
    return list(lines) || 'No approvals are waiting.';
  },
};

export const permissionCommands: Command[] = [approvals, allow, allowlist];

import { followTurn } from '../../client/follow-turn.ts';
import { type Failure, SnowpeaError } from '../../protocol/errors.ts';
import type { StoredPayloads } from '../../protocol/events.ts';
import { usageProblem } from '../arguments.ts';
import { columns } from '../output.ts';
import type { Subcommand } from '../subcommand.ts';

export const sessionCommands: Subcommand[] = [
  {
    name: 'session list',
    summary: 'list live sessions, newest first',
    options: {
      '--include-closed': 'list saved sessions too',
      '--workdir <dir>': 'only the sessions of this directory',
    },
    async run({ daemon, flags }) {
      const includeClosed = flags.isOn('includeClosed');
      const sessions = await (await daemon()).call('session.list', { includeClosed, workdir: flags.path('workdir') });
      const prose = (): string => {
        if (sessions.length === 0)
          return includeClosed ? 'No sessions.' : 'No live sessions. --include-closed lists saved ones.';
        const rows = sessions.map(({ sessionId, mode, createdAt, workdir, lastPrompt }) => [
          sessionId,
          mode,
          createdAt.replace(/\.\d+Z$/, 'Z'),
          workdir,
          lastPrompt ?? '(no prompt)',
        ]);
        return columns([['ID', 'MODE', 'CREATED', 'DIRECTORY', 'LAST PROMPT'], ...rows]);
      };
      return { json: sessions, prose };
    },
  },
  {
    name: 'session context',
    summary: "show how full each live session's context window is",
    async run({ daemon }) {
      const sessions = await (await daemon()).call('session.context', {});
      const rows = sessions.map(({ sessionId, used, window, percent, provider, model }) => [
        sessionId,
        `${used}`,
        `${window ?? '?'}`,
        percent === null ? '?' : `${percent}%`,
        `${provider}/${model}`,
      ]);
      const prose = (): string =>
        rows.length > 0 ? columns([['ID', 'USED', 'WINDOW', 'FULL', 'MODEL'], ...rows]) : 'No live sessions.';
      return { json: sessions, prose };
    },
  },
  {
    name: 'session compact',
    operands: '<id> [...instructions]',
    summary: 'summarise a session, as /compact does',
    async run({ daemon, workdir, operands: [resume, ...instructions] }) {
      const client = await daemon();
      const { sessionId } = await client.call('session.open', { workdir, surface: 'headless', resume });
      let result: StoredPayloads['compaction'] | undefined;
      let failure: Failure | undefined;
      const reason = await followTurn(
        client,
        { sessionId, text: `/compact ${instructions.join(' ')}` },
        ({ kind, payload }) => {
          if (kind === 'compaction') result = payload;
          else if (kind === 'error') failure = payload;
        },
      );
      if (reason !== 'complete')
        throw new SnowpeaError(failure?.code ?? 'busy', failure?.message ?? 'The compaction was interrupted.');
      const prose = (): string =>
        result ? `compacted (${result.before} → ${result.after} tokens)` : 'There is nothing to compact yet.';
      return { json: { sessionId, compacted: result !== undefined, ...result }, prose };
    },
  },
  {
    name: 'session delete',
    operands: '<id>',
    summary: 'delete a saved session and its files',
    async run({ daemon, operands: [sessionId = ''] }) {
      const result = await (await daemon()).call('session.delete', { sessionId });
      return { json: result, prose: () => `Deleted ${result.deleted.join()}.` };
    },
  },
  {
    name: 'session clear',
    summary: "delete this directory's saved sessions; live ones are kept",
    options: { '--workdir <dir>': 'those of another directory', '--all': 'those of every directory' },
    async run({ daemon, flags, workdir }) {
      const named = flags.path('workdir');
      if (named && flags.isOn('all')) throw usageProblem('--all and --workdir contradict each other. Give one.');
      const result = await (await daemon()).call('session.clear', {
        workdir: flags.isOn('all') ? undefined : (named ?? workdir),
      });
      return {
        json: result,
        prose: () => `Deleted ${result.deleted.length} saved; kept ${result.skipped.length} live.`,
      };
    },
  },
];

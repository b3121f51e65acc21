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

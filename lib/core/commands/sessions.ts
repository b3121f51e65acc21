import { plural } from '../../protocol/plural.ts';
import { type Command, usageError } from './command.ts';
import { code } from './markdown.ts';

const session: Command = {
  name: 'session',
  usage: 'delete <id> | clear [--all]',
  summary: 'delete saved sessions; live ones are kept',
  async run(args, context) {
    const { core, workdir } = context.session;
    const [, id, clear, all] = /^(?:delete\s+(\S+)|(clear)(\s+--all)?)$/.exec(args.toLowerCase()) ?? [];
    if (id) return `Deleted ${code((await core.sessions.delete(id)).join())}.`;
    if (!clear) throw usageError(session);
    const { deleted, skipped } = await core.sessions.clear(all ? undefined : workdir);
    return `Deleted ${plural(deleted.length, 'saved session')}; kept ${plural(skipped.length, 'live one')}.`;
  },
};

export const sessionCommands: Command[] = [session];

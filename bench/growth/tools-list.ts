import { type Check, medians, ratio } from './check.ts';

export const toolsList: Check = {
  name: 'tools',
  async *measure(seat, samples) {
    async function list(): Promise<number> {
      const { ms, stdout } = await seat.run(['tools', 'list', '--json']);
      if (!stdout.includes('"read_file"')) throw new Error(`listed no read_file: ${stdout.slice(0, 200)}`);
      await seat.settle(50);
      return ms;
    }
    const { bare, cold, warm } = await medians(samples * 3, {
      cold: () => seat.stop().then(list),
      warm: list,
      bare: async () => (await seat.run(['-e', '0'], 'node')).ms,
    });
    yield ratio('`tools list --json`, daemon up, against bare Node', warm, bare, 1.5);
    yield ratio('`tools list --json`, cold, against bare Node', cold, bare, 3.5);
  },
};

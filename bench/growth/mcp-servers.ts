import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withUi } from '../race/ui.ts';
import { type Check, medians, ratio } from './check.ts';

const SERVER = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'));

export const mcpServers: Check = {
  name: 'mcp',
  async *measure(seat, samples) {
    const equipped = join(seat.project, '..', 'equipped');
    const entries = Array.from({ length: 10 }, (_, index) => [
      `server${index}`,
      { command: 'node', args: [SERVER, 'stdio'], env: { COPY: index } },
    ]);
    mkdirSync(join(equipped, '.git'), { recursive: true });
    writeFileSync(join(equipped, '.mcp.json'), JSON.stringify({ mcpServers: Object.fromEntries(entries) }));
    const withServers = ['--cwd', equipped];
    await seat.run(['trust', ...withServers]);
    const { stdout } = await seat.run(['mcp', 'reload', ...withServers]);
    if (stdout.match(/ready/g)?.length !== 10) throw new Error(`not every server started: ${stdout.slice(0, 400)}`);
    await seat.turn('Ready.', withServers);
    await seat.stop();

    const turn = (args: string[]) => (): Promise<number> => seat.settle(50).then(() => seat.turn('Ready.', args));
    const warm = await medians(samples * 3, { none: turn([]), ten: turn(withServers) });
    const cold = await medians(samples * 2, {
      none: () => seat.stop().then(turn([])),
      ten: () => seat.stop().then(turn(withServers)),
    });
    const launch = (args: string[]) => (): Promise<number> =>
      seat.stop().then(() => withUi(seat, async (_terminal, ms) => ms, args));
    const launches = await medians(samples * 2, { none: launch([]), ten: launch(withServers) });
    yield ratio('Cold launch with 10 MCP servers, against none', launches.ten, launches.none, 1.1);
    yield ratio('Warm headless turn with 10 MCP servers, against none', warm.ten, warm.none, 1.2);
    yield ratio('Cold headless turn with 10 MCP servers, against none', cold.ten, cold.none, 1.2);
  },
};

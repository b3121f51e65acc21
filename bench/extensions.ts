// What a large set-up costs before any of it is used: 200 skills and 10 MCP servers against none.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { medians, ratio } from './growth/check.ts';
import { inArena } from './race/arena.ts';
import { snowpea } from './race/contestants/snowpea.ts';
import { readOptions } from './race/options.ts';
import { printHeading, printTableRow, verdict } from './race/report.ts';
import { Seat } from './race/seat.ts';
import { withUi } from './race/ui.ts';

const SKILLS = 200;
const SERVERS = 10;
const MAX_ATTEMPTS = 10;
const SAMPLES = 15;
const SERVER = fileURLToPath(new URL('../fixtures/mcp/current-server.js', import.meta.url));

function furnish({ home, installation }: Seat): void {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  };
  for (let n = 0; n < SKILLS; n++) {
    const about = `Handles chore ${n}. ${'Use it when the user asks for that chore by name. '.repeat(4)}`;
    const head = `name: chore-${n}\ndescription: ${n % 4 === 0 ? `>\n  ${about}` : about}\nallowed-tools: Read, Grep`;
    write(`.claude/skills/chore-${n}/SKILL.md`, `---\n${head}\n---\n${'Take the next step.\n'.repeat(200)}`);
  }
  const servers = Array.from({ length: SERVERS }, (_, n) => [
    `server${n}`,
    { command: installation.node, args: [SERVER] },
  ]);
  write('.snowpea/.mcp.json', JSON.stringify({ mcpServers: Object.fromEntries(servers) }));
}

/** Runs turns until every server has started once and the model is offered all of the set-up. */
async function breakIn(seat: Seat): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    await seat.turn('Ready.');
    const { system = '', toolNames = [] } = seat.model.requests.at(-1) ?? {};
    const skills = system.match(/^- chore-/gm)?.length ?? 0;
    const tools = toolNames.filter((name) => name.startsWith('mcp__')).length;
    if (skills === SKILLS && tools === SERVERS) return;
    if (attempt === MAX_ATTEMPTS) throw new Error(`The model got ${skills} skills and ${tools} MCP tools.`);
  }
}

const launch = (seat: Seat): Promise<number> => withUi(seat, async (_terminal, ms) => ms);

/** Its daemon is stopped again, or it would still be starting while the other seat is timed. */
async function coldLaunch(seat: Seat): Promise<number> {
  await seat.stop();
  return launch(seat).finally(() => seat.stop());
}

const WORK = [
  { work: 'Warm headless turn', limit: 1.2, take: (seat: Seat) => seat.turn('Ready.') },
  { work: 'Launch to first echo, daemon up', limit: 1.1, take: launch },
  { work: 'Launch to first echo, cold', limit: 1.1, take: coldLaunch },
];

export async function run(): Promise<void> {
  const { samples = SAMPLES } = readOptions();
  await inArena('extensions', [snowpea], async ({ scratch, installations: { snowpea: installation } }) => {
    if (!installation) throw new Error('snowpea is not installed.');
    printHeading('extensions', [{ contestant: snowpea, installation }], ['Work', 'Figure', 'Target', 'Met']);
    const bare = await Seat.open(snowpea, installation, join(scratch, 'bare'));
    const full = await Seat.open(snowpea, installation, join(scratch, 'full'));
    try {
      furnish(full);
      await breakIn(full);
      // One turn and a clean exit leave the caches that a person would have.
      for (const seat of [bare, full]) await seat.turn('Ready.').then(() => seat.stop());
      for (const { work, limit, take } of WORK) {
        const settled = (seat: Seat) => (): Promise<number> => take(seat).finally(() => seat.settle(50));
        const ms = await medians(samples, { bare: settled(bare), full: settled(full) });
        const { figure, target, met } = ratio(work, ms.full, ms.bare, limit);
        printTableRow([work, figure, target, verdict(met)]);
      }
    } finally {
      for (const seat of [bare, full]) await seat.stop().then(() => seat.model.close());
    }
  });
}

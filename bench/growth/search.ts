import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import type { Seat } from '../race/seat.ts';
import { type Check, medians, ratio } from './check.ts';

const FOLDERS = 1000;
const FILES_EACH = 100;

/** From the model's call to the request that carries its result. */
async function timeCall(seat: Seat, name: string, args: object): Promise<number> {
  const times: number[] = [];
  seat.script = ({ messages, receivedAt }) => {
    times.push(receivedAt);
    const last = messages.at(-1);
    return last?.role === 'tool' ? { text: last.text } : { calls: [{ name, args }] };
  };
  await seat.turn('needle');
  return Number(times[1]) - Number(times[0]);
}

export const search: Check = {
  name: 'search',
  async *measure(seat, samples) {
    for (let folder = 0; folder < FOLDERS; folder++) {
      const path = join(seat.project, `package${folder % 30}`, `module${folder}`);
      mkdirSync(path, { recursive: true });
      for (let file = 0; file < FILES_EACH; file++) {
        const name = folder % 50 === 0 && file === 0 ? 'needle' : `part${file}`;
        writeFileSync(join(path, `${name}.ts`), `export const ${name} = ${folder};\n${'// filler\n'.repeat(40)}`);
      }
    }
    const ripgrep = async (...args: string[]): Promise<number> => (await seat.run([...args, '.'], rgPath)).ms;
    const ms = await medians(samples, {
      grep: () => timeCall(seat, 'grep', { pattern: 'needle' }),
      bareGrep: () => ripgrep('--line-number', 'needle'),
      glob: () => timeCall(seat, 'glob', { pattern: '**/needle*' }),
      bareGlob: () => ripgrep('--files', '--glob', '**/needle*'),
    });
    yield ratio('`grep` on 100,000 files, against ripgrep alone', ms.grep, ms.bareGrep, 1.2);
    yield ratio('`glob` on 100,000 files, against ripgrep alone', ms.glob, ms.bareGlob, 1.2);
  },
};

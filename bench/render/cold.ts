// Prints the CPU milliseconds of one reply in a fresh process, loading libraries and compiling included.
import { repeatTo, reply, sentence } from './content.ts';
import { play } from './play.ts';

const [size, perFrame, kind] = process.argv.slice(2);
const paragraph = (): string => `${sentence()} ${sentence()} ${sentence()}\n\n`;
const text = kind === 'prose' ? repeatTo(Number(size), paragraph) : reply(Number(size));
const before = process.cpuUsage();
play(text, Number(perFrame));
const { user, system } = process.cpuUsage(before);
process.stdout.write(String((user + system) / 1000));

// Prints the CPU milliseconds of one reply in a fresh process, loading libraries and compiling included.
import { reply } from './content.ts';
import { play } from './play.ts';

const text = reply(Number(process.argv[2]));
const before = process.cpuUsage();
play(text, Number(process.argv[3]));
const { user, system } = process.cpuUsage(before);
process.stdout.write(String((user + system) / 1000));

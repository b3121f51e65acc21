import { readOptions } from './race/options.ts';

const SUITES = ['render', 'frames', 'search', 'race', 'growth', 'extensions'];

try {
  const { suites, only } = readOptions();
  const unknown = suites.find((name) => !SUITES.includes(name));
  if (unknown) throw new Error(`There is no suite "${unknown}". Choose from ${SUITES.join(', ')}.`);
  if (only && suites.length !== 1) throw new Error('--only needs one suite, as in `race --only turn,shell`.');
  for (const name of suites.length > 0 ? suites : SUITES) {
    const suite: { run(): Promise<void> } = await import(`./${name === 'race' ? 'race/index' : name}.ts`);
    await suite.run();
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}

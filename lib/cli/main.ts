import type { Client } from '../client/client.ts';
import { connect } from '../client/connect.ts';
import { build } from '../protocol/build.ts';
import { describeFailure, systemCode } from '../protocol/errors.ts';
import { parseArguments, usageProblem } from './arguments.ts';
import { EXIT, EXIT_FOR_ERROR } from './exit-codes.ts';
import { toJson, warn } from './output.ts';
import { subcommands } from './registry.ts';

export async function main(home: string, args: string[]): Promise<void> {
  // The reader has gone, as with `| head`. Leaving closes the channel, which cancels a headless turn.
  process.stdout.on('error', (error) => {
    if (systemCode(error) !== 'EPIPE') warn(`Cannot write the output: ${error.message}`);
    process.exit(systemCode(error) === 'EPIPE' ? EXIT.interrupted : EXIT.failed);
  });
  // If the process ever runs out of things to wait for, that is no success.
  process.exitCode = EXIT.failed;
  const exitCode = await run(home, args).catch((error) => {
    const { code, message } = describeFailure(error);
    warn(message);
    return EXIT_FOR_ERROR[code];
  });
  // A slow reader must get every byte first.
  process.stdout.write('', () => process.exit(exitCode));
}

async function run(home: string, args: string[]): Promise<number> {
  const { command, operands, flags } = parseArguments(args, subcommands);
  if (!command) return EXIT.ok;
  if (flags.isOn('version')) {
    process.stdout.write(`snowpea ${build.version}\n`);
    return EXIT.ok;
  }
  let connection: Promise<Client> | undefined;
  const daemon = (): Promise<Client> => {
    connection ??= connect(home).then((client) => {
      if (client.notice) warn(client.notice);
      return client;
    });
    return connection;
  };
  const report = await command.run({ home, workdir: flags.path('cwd') ?? currentDirectory(), operands, flags, daemon });
  if (typeof report === 'number') return report;
  process.stdout.write(
    `${flags.isOn('json') ? toJson(report.json, process.stdout.isTTY ? 2 : undefined) : report.prose()}\n`,
  );
  return report.exitCode ?? EXIT.ok;
}

function currentDirectory(): string {
  try {
    return process.cwd();
  } catch {
    throw usageProblem('The current directory no longer exists. Change to another, or pass --cwd.');
  }
}

import { SnowpeaError } from '../../protocol/errors.ts';
import { type Environment, expandTilde } from '../../protocol/home.ts';
import { type ProgramRequest, runProgram } from '../backends/run-program.ts';

export async function outputOf(request: ProgramRequest, env: Environment, signal: AbortSignal): Promise<string> {
  const { output, failure } = await runProgram(request, env, signal);
  if (failure) throw new SnowpeaError('provider_error', `${failure}. Check it, or run \`snowpea setup audio\`.`);
  return output.toString();
}

/** Splits the user's command into words first, and only then fills in `{names}`, so a value is never parsed. */
export function fillCommand(template: string, values: Record<string, string>, env: Environment): string[] {
  const words = template.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((quoted) => {
    const word = expandTilde(quoted, env).replace(/"([^"]*)"|'([^']*)'/g, '$1$2');
    // Inside a longer word it would be the script of some `sh -c`.
    if (word.includes('{text}') && !/^(--?[\w-]+=)?\{text\}$/.test(word)) {
      const next = 'Make it an argument of its own, or leave it out and read stdin.';
      throw new SnowpeaError('invalid_config', `audio.tts.command has {text} inside ${quoted}. ${next}`);
    }
    const filled = word.replace(
      /\{(\w+)\}/g,
      (whole, name: string) => (Object.hasOwn(values, name) ? values[name] : whole) as string,
    );
    // Text must not pass for an option.
    return word === '{text}' ? filled.replace(/^-/, ' -') : filled;
  });
}

import { SnowpeaError } from '../../protocol/errors.ts';
import { MAX_RECORDING_SECONDS } from '../../protocol/limits.ts';
import { onPath } from '../backends/on-path.ts';
import { runProgram } from '../backends/run-program.ts';
import type { Place } from './engine.ts';
import { fillCommand } from './programs.ts';

/** Given to the recorder as well, so that it ends even if the daemon is killed. */
const LIMIT = MAX_RECORDING_SECONDS;
const MICROPHONE = process.platform === 'darwin' ? '-f avfoundation -i :0' : '-f pulse -i default';
/** How long a recorder has to finish its file after SIGINT. */
const CLOSING_MS = 3000;

const DEVICES = {
  recorder: [
    `rec -q -r 16000 -c 1 -b 16 {path} trim 0 ${LIMIT}`,
    `arecord -q -f S16_LE -r 16000 -c 1 -d ${LIMIT} {path}`,
    `ffmpeg -nostdin -y -loglevel error ${MICROPHONE} -ac 1 -ar 16000 -t ${LIMIT} {path}`,
  ],
  player: [
    'afplay {path}',
    'paplay {path}',
    'aplay -q {path}',
    'ffplay -nodisp -autoexit -loglevel error {path}',
    'mpv --no-video --really-quiet {path}',
  ],
};

export type Device = keyof typeof DEVICES;

const programOf = (template: string): string => template.split(' ')[0] as string;

/** The commands to try, in order. The setting names one of those above, or is a command with `{path}`. */
export function commandsFor(device: Device, { settings, env }: Place, path = ''): string[][] {
  const chosen = settings.audio[device]?.trim() || 'auto';
  if (chosen.includes('{path}')) return [fillCommand(chosen, { path }, env)];
  const known = DEVICES[device].filter((template) => chosen === 'auto' || programOf(template) === chosen);
  if (known.length === 0) {
    const names = DEVICES[device].map(programOf).join(', ');
    throw new SnowpeaError('invalid_config', `audio.${device} must be one of ${names}, or a command with {path}`);
  }
  const installed = known.filter((template) => onPath(programOf(template), env));
  if (installed.length > 0) return installed.map((template) => fillCommand(template, { path }, env));
  const names = known
    .map(programOf)
    .join(', ')
    .replace(/^rec\b/, 'rec (sox)');
  throw new SnowpeaError('not_configured', `no audio ${device}: install ${known.length > 1 ? 'one of ' : ''}${names}`);
}

/** An installed program may have no sound server behind it, so the next one gets its turn. */
async function firstThatWorks(
  device: Device,
  commands: string[][],
  attempt: (command: string[]) => Promise<string | undefined>,
): Promise<void> {
  const failures: string[] = [];
  for (const command of commands) {
    const failure = await attempt(command);
    if (!failure) return;
    failures.push(failure);
  }
  const hardware = device === 'recorder' ? 'microphone' : 'speakers';
  const cause = failures.join('; ') || `no installed ${device} reads this format`;
  throw new SnowpeaError('not_configured', `${cause}. Check the ${hardware}, or set audio.${device}.`);
}

export function play(path: string, mime: string, place: Place, signal: AbortSignal): Promise<void> {
  // aplay takes anything but WAV for raw samples, and plays loud noise.
  const commands = commandsFor('player', place, path).filter(([name]) => name !== 'aplay' || mime === 'audio/wav');
  return firstThatWorks(
    'player',
    commands,
    async (command) => (await runProgram({ command }, place.env, signal)).failure,
  );
}

/** Records into `path` until `finish` aborts. A recorder completes its file on SIGINT, and on nothing harsher. */
export function record(path: string, place: Place, finish: AbortSignal, cancel: AbortSignal): Promise<void> {
  return firstThatWorks('recorder', commandsFor('recorder', place, path), async (command) => {
    let timer: NodeJS.Timeout | undefined;
    let interrupt = (): void => {};
    let interrupted = false;
    try {
      const { failure } = await runProgram(
        {
          command,
          onStart(recorder) {
            interrupt = () => {
              interrupted = true;
              void recorder.signal('SIGINT');
              clearTimeout(timer);
              timer = setTimeout(() => void recorder.stop(), CLOSING_MS);
            };
            timer = setTimeout(interrupt, finish.aborted ? 0 : LIMIT * 1000);
            finish.addEventListener('abort', interrupt);
          },
        },
        place.env,
        cancel,
      );
      // ffmpeg exits with 255 after SIGINT, and leaves a good file.
      return interrupted ? undefined : failure;
    } finally {
      clearTimeout(timer);
      finish.removeEventListener('abort', interrupt);
    }
  });
}

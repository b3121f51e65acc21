import { existsSync, promises as fs } from 'node:fs';
import { dirname, format, parse } from 'node:path';
import { expandTilde } from '../../protocol/home.ts';
import { onPath } from '../backends/on-path.ts';
import { type Choice, chooseEngine, type Engine, type Place } from './engine.ts';

export interface ListeningJob {
  /** Alone in a scratch folder. */
  path: string;
  language: string | undefined;
}

export type Listener = Engine<ListeningJob, string>;

const programs = () => import('./programs.ts');
const modelFile = ({ settings, env }: Place): string => expandTilde(settings.audio.stt.model ?? '', env);

const whisper = {
  provider: 'local-whisper',
  summary: 'whisper-cli, whisper or faster-whisper on this machine',
  asks: [{ setting: 'model', question: "Model (whisper-cli's ggml file, or a name such as base)", optional: true }],
};

/** OpenAI's Python program, and those that copy its arguments. */
const pythonWhisper = (program: string): Listener => ({
  ...whisper,
  lacks: ({ env }) => !onPath(program, env) && `install ${program}`,
  async run({ path, language }, { settings, env }, signal) {
    const options = ['--model', settings.audio.stt.model || 'base', ...(language ? ['--language', language] : [])];
    const command = [program, path, ...options, '--output_format', 'txt', '--output_dir', dirname(path)];
    await (await programs()).outputOf({ command }, env, signal);
    return fs.readFile(format({ ...parse(path), base: '', ext: '.txt' }), 'utf8').catch(() => {
      // It exits with 0 when it cannot decode the file.
      throw new Error(`${program} wrote no transcript. It needs ffmpeg, and a file that holds audio.`);
    });
  },
});

/** In the order in which `auto` tries them. */
export const listeners: Listener[] = [
  {
    provider: 'command',
    summary: 'a program of your own, which prints the transcript',
    asks: [{ setting: 'command', question: 'Command, with {path} for the recording' }],
    lacks: ({ settings }) => !settings.audio.stt.command?.includes('{path}') && 'set audio.stt.command, with {path}',
    async run({ path, language = 'auto' }, { settings, env }, signal) {
      const { fillCommand, outputOf } = await programs();
      return outputOf({ command: fillCommand(settings.audio.stt.command ?? '', { path, language }, env) }, env, signal);
    },
  },
  {
    ...whisper,
    lacks(place) {
      if (!onPath('whisper-cli', place.env)) return 'install whisper-cli or whisper';
      return !existsSync(modelFile(place)) && "set audio.stt.model to whisper-cli's ggml model file";
    },
    async run({ path, language = 'auto' }, place, signal) {
      const command = ['whisper-cli', '-m', modelFile(place), '-f', path, '-l', language, '-nt', '-np'];
      return (await programs()).outputOf({ command }, place.env, signal);
    },
  },
  pythonWhisper('whisper'),
  pythonWhisper('faster-whisper'),
  {
    provider: 'openai',
    summary: 'uploads each recording to OpenAI',
    hosted: true,
    lacks({ settings: { providers }, env }) {
      const saved = typeof providers.openai === 'object' && providers.openai.api_key;
      return !saved && !env.OPENAI_API_KEY && 'set OPENAI_API_KEY';
    },
    run: async (job, place, signal) => (await import('./hosted.ts')).transcribeAtOpenAi(job, place, signal),
  },
];

export function chooseListener(place: Place): Choice<Listener> {
  const install = 'install whisper, or whisper-cli and a model';
  return chooseEngine(listeners, place.settings.audio.stt.provider, place, { noun: 'transcription', install });
}

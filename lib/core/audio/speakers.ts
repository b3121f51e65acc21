import { existsSync } from 'node:fs';
import { expandTilde } from '../../protocol/home.ts';
import { onPath } from '../backends/on-path.ts';
import type { ProgramRequest } from '../backends/run-program.ts';
import { type Choice, chooseEngine, type Engine, type Place } from './engine.ts';

export interface SpeakingJob {
  text: string;
  out: string;
  voice: string | undefined;
  language: string | undefined;
}

export type Speaker = Engine<SpeakingJob, unknown> & { extension?: 'mp3' };

const programs = () => import('./programs.ts');
const option = (flag: string, value: string | undefined): string[] => (value ? [flag, value] : []);
const modelFile = ({ settings, env }: Place): string => expandTilde(settings.audio.tts.model ?? '', env);
const askVoice = [{ setting: 'voice', question: 'Voice', optional: true }];

/** A program that reads the text on stdin. */
function program(
  name: string,
  summary: string,
  invocation: (job: SpeakingJob, place: Place) => { args: string[]; env?: ProgramRequest['env'] },
): Speaker {
  return {
    provider: name,
    summary,
    asks: askVoice,
    lacks: ({ env }) => !onPath(name, env) && `install ${name}`,
    async run(job, place, signal) {
      const { args, env } = invocation(job, place);
      return (await programs()).outputOf({ command: [name, ...args], env, input: job.text }, place.env, signal);
    },
  };
}

/** Other systems have unrelated programs under these names. */
const onlyOn = (platform: string, system: string, row: Speaker): Speaker => ({
  ...row,
  lacks: (place) => (process.platform === platform ? row.lacks(place) : `it is part of ${system}; choose another`),
});

/** espeak-ng's English voice names these letters instead of reading them. */
function languageByScript(text: string): string | undefined {
  const scripts = { ko: /[가-힣]/, ja: /[ぁ-ヺ]/, cmn: /[一-鿿]/, ru: /[а-я]/ };
  return Object.entries(scripts).find(([, letter]) => letter.test(text))?.[0];
}

const POWERSHELL = `Add-Type -AssemblyName System.Speech
[Console]::InputEncoding = [Text.Encoding]::UTF8
$speech = New-Object Speech.Synthesis.SpeechSynthesizer
if ($env:SPEECH_VOICE) { $speech.SelectVoice($env:SPEECH_VOICE) }
$speech.SetOutputToWaveFile($env:SPEECH_FILE); $speech.Speak([Console]::In.ReadToEnd()); $speech.Dispose()`;

const piper = program('piper', 'natural voices on this machine', ({ out }, place) => ({
  args: ['-m', modelFile(place), '-f', out],
}));

/** In the order in which `auto` tries them. */
export const speakers: Speaker[] = [
  {
    provider: 'command',
    summary: 'a program of your own, which writes a sound file',
    asks: [{ setting: 'command', question: 'Command, with {out} for the file; the text is {text}, or on stdin' }],
    lacks: ({ settings }) => !settings.audio.tts.command?.includes('{out}') && 'set audio.tts.command, with {out}',
    async run({ text, out, voice = '', language = '' }, { settings, env }, signal) {
      const { fillCommand, outputOf } = await programs();
      const command = fillCommand(settings.audio.tts.command ?? '', { text, out, voice, language }, env);
      return outputOf({ command, input: text }, env, signal);
    },
  },
  {
    ...piper,
    asks: [{ setting: 'model', question: "The voice's .onnx file" }],
    // Debian's `piper` sets up mice. Asking for a voice first keeps `auto` from starting it.
    lacks: (place) =>
      existsSync(modelFile(place)) ? piper.lacks(place) : "set audio.tts.model to a voice's .onnx file",
  },
  onlyOn(
    'darwin',
    'macOS',
    program('say', "macOS's own voices", ({ out, voice }) => ({
      args: ['-f', '-', '-o', out, '--data-format=LEI16@22050', ...option('-v', voice)],
    })),
  ),
  program('espeak-ng', 'a robotic voice in many languages, on this machine', ({ text, out, voice, language }) => ({
    args: ['--stdin', '-b', '1', '-w', out, ...option('-v', voice ?? language ?? languageByScript(text))],
  })),
  onlyOn(
    'win32',
    'Windows',
    program('powershell', "Windows' own voices", ({ out, voice = '' }) => ({
      args: ['-NoProfile', '-NonInteractive', '-Command', POWERSHELL],
      env: { SPEECH_FILE: out, SPEECH_VOICE: voice },
    })),
  ),
  {
    ...program('edge-tts', 'sends the text to Microsoft', ({ out, voice }) => ({
      args: ['--file', '-', '--write-media', out, ...option('--voice', voice)],
    })),
    hosted: true,
    extension: 'mp3',
  },
  {
    provider: 'openai',
    summary: "sends the text to a server with OpenAI's speech API",
    asks: [
      { setting: 'base_url', question: 'Address, such as http://localhost:8880/v1' },
      { setting: 'model', question: 'Model' },
      { setting: 'voice', question: 'Voice' },
      { setting: 'api_key', question: 'Key, if it needs one', optional: true, secret: true },
    ],
    hosted: true,
    lacks({ settings }) {
      const { base_url: address = '', model, voice } = settings.audio.tts;
      const usable = /^https?:/i.test(address) && URL.canParse(address) && model && voice;
      return !usable && 'set base_url (http or https), model and voice under audio.tts';
    },
    run: async (job, place, signal) => (await import('./hosted.ts')).speakAtServer(job, place, signal),
  },
];

export function chooseSpeaker(place: Place): Choice<Speaker> {
  const { enabled, provider } = place.settings.audio.tts;
  return chooseEngine(speakers, enabled ? provider : 'off', place, { noun: 'speech', install: 'install espeak-ng' });
}

import { promises as fs } from 'node:fs';
import { extname, join } from 'node:path';
import { describeFailure } from '../../protocol/errors.ts';
import { contentBudget, formatSize, head } from '../tools/bounds.ts';
import { requireFile } from '../tools/files/text-file.ts';
import { locate } from '../tools/paths.ts';
import type { ToolContext, ToolOutcome } from '../tools/tool.ts';
import { play } from './devices.ts';
import { MAX_SPOKEN_CHARS, speakable } from './speakable.ts';
import { scratchFolder, synthesise, transcribe } from './speech.ts';

const MAX_AUDIO_BYTES = 200e6;

export async function transcribeAudio(
  args: { path: string; language?: string },
  context: ToolContext,
): Promise<string> {
  const file = await locate(args.path, context);
  requireFile(file);
  if (file.size > MAX_AUDIO_BYTES) {
    throw new Error(
      `${file.name} is ${formatSize(file.size)}, over the limit of ${MAX_AUDIO_BYTES / 1e6} MB. Split it.`,
    );
  }
  // A copy: the file may be on another machine, and its name must not reach a command line.
  const folder = await scratchFolder(context.audioFolder);
  const path = join(folder, `audio${/^\.\w+$/.exec(extname(file.path))?.[0] ?? '.wav'}`);
  try {
    await fs.writeFile(path, context.backend.readStream(file.path));
    const text = context.mask(await transcribe({ path, language: args.language }, context, context.signal));
    const start = head(text, contentBudget(context.maxOutputChars));
    if (start === text) return text || '[No speech was heard.]';
    const whole = join(context.outputFolder, `transcript-${Date.now()}.txt`);
    await context.backend.write(whole, Buffer.from(text.replace(/(.{200,}?) /g, '$1\n')));
    return `${start}\n[Cut. The whole transcript is in ${whole}]`;
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}

export async function textToSpeech(
  args: { text: string; voice?: string; language?: string; play?: boolean },
  context: ToolContext,
): Promise<ToolOutcome> {
  if (args.text.length > MAX_SPOKEN_CHARS)
    throw new Error(`The text is over ${MAX_SPOKEN_CHARS} characters. Split it.`);
  const text = speakable(context.mask(args.text));
  if (!text) throw new Error('The text holds nothing that can be said.');
  const speech = await synthesise({ ...args, text }, context.audioFolder, context, context.signal);
  let problem: string | undefined;
  try {
    if (args.play) await play(speech.path, speech.mime, context, context.signal);
  } catch (error) {
    context.signal.throwIfAborted();
    problem = describeFailure(error).message;
  }
  const played = args.play === true && !problem;
  context.showSpeech({ ...speech, played });
  const output = `${played ? 'Played, and saved' : 'Saved'} as ${speech.path}`;
  return problem ? { output, error: `Not played: ${problem}` } : output;
}

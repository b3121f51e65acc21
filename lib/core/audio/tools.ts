import * as z from 'zod/mini';
import { readsPath, requiredText } from '../tools/parameters.ts';
import { defineTool, type Tool } from '../tools/tool.ts';
import type { Choice, Engine, Place } from './engine.ts';
import { chooseListener } from './listeners.ts';
import { chooseSpeaker } from './speakers.ts';

/** These become arguments of a program, where they must pass for neither an option nor a path. */
const name = z.optional(
  z.string().check(z.refine((text) => /^\p{L}[\p{L}\p{N} ()_+-]{0,63}$/u.test(text), 'is not a plain name')),
);

function backedBy(
  choose: (place: Place) => Choice<Engine<never, unknown>>,
): Pick<Tool, 'category' | 'permission' | 'permissionWith' | 'provider'> {
  return {
    category: 'audio',
    permission: 'read',
    provider: (settings, env) => choose({ settings, env }).engine?.provider,
    permissionWith(settings, env) {
      const { engine } = choose({ settings, env });
      return engine && (engine.hosted ? 'network' : 'read');
    },
  };
}

export const audioTools: Tool[] = [
  defineTool({
    name: 'transcribe_audio',
    ...backedBy(chooseListener),
    description: 'Turn an audio file into text. language is a code such as ko.',
    parameters: z.object({ path: requiredText, language: name }),
    effects: readsPath,
    run: async (args, context) => (await import('./tool-calls.ts')).transcribeAudio(args, context),
  }),
  defineTool({
    name: 'text_to_speech',
    ...backedBy(chooseSpeaker),
    description: 'Save text as speech; play also says it aloud. Only when asked.',
    parameters: z.object({ text: requiredText, voice: name, language: name, play: z.optional(z.boolean()) }),
    effects: () => [],
    run: async (args, context) => (await import('./tool-calls.ts')).textToSpeech(args, context),
  }),
];

import type { AudioStatus } from '../../protocol/audio.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import { MAX_RECORDING_SECONDS } from '../../protocol/limits.ts';
import type { App } from '../app.ts';
import type { UiCommand } from '../commands/command.ts';
import type { Binding } from '../keys/binding.ts';
import type { Handlers } from '../session/handlers.ts';
import { noteBlock } from '../transcript/blocks.ts';
import { RECORD_KEY } from './voice-state.ts';

const CLOCK_MS = 250;

async function requireAudio(
  { daemon }: App,
  feature: string,
  needs: Partial<Record<keyof AudioStatus, string>>,
): Promise<AudioStatus> {
  const status = await daemon.call('audio.status', {});
  for (const [part, what] of Object.entries(needs)) {
    const { problem } = status[part as keyof AudioStatus];
    if (problem) throw new SnowpeaError('not_configured', `${feature} needs ${what}: ${problem}`);
  }
  return status;
}

async function enableInput(app: App): Promise<string | null> {
  const { stt } = await requireAudio(app, 'voice input', { stt: 'speech-to-text', recorder: 'a microphone' });
  app.state.voice.enabled = true;
  return stt.provider;
}

async function toggleRecording(app: App): Promise<void> {
  const { daemon, display, state, conversation } = app;
  const { voice, draft } = state;
  if (voice.recording) {
    voice.recording.finished = true;
    await conversation.inOrder(() => daemon.call('audio.finish', {}));
    return;
  }
  const recording = { since: Date.now(), finished: false };
  voice.recording = recording;
  const clock = setInterval(() => {
    recording.finished ||= Date.now() - recording.since >= MAX_RECORDING_SECONDS * 1000;
    display.changed();
  }, CLOCK_MS);
  try {
    // Only the start is in order: prompts must not wait for the recording to end.
    const { heard } = await conversation.inOrder(async () => {
      if (!voice.enabled) await enableInput(app);
      return { heard: daemon.call('audio.listen', { sessionId: state.session.sessionId }) };
    });
    const { text } = await heard;
    if (text === null) return;
    if (!text) return state.transcript.add(noteBlock('No speech was heard'));
    draft.type(/\S$/.test(draft.text.slice(0, draft.caret)) ? ` ${text}` : text);
  } finally {
    clearInterval(clock);
    voice.recording = undefined;
  }
}

const cancel = ({ daemon, conversation }: App, activity: 'listening' | 'speaking'): Promise<unknown> =>
  conversation.inOrder(() => daemon.call('audio.cancel', { activity }));

async function speak({ daemon, state: { voice, session } }: App, text: string): Promise<void> {
  voice.speaking++;
  await daemon.call('audio.speak', { sessionId: session.sessionId, text }).finally(() => voice.speaking--);
}

/** Live events only, so that a replay stays silent. */
export const voiceHandlers: Handlers<App> = {
  'message.done': ({ state }, { role, text }) => {
    if (role === 'assistant') state.voice.reply = text;
  },
  'turn.done': (app, { turnId, reason }) => {
    const { voice, session } = app.state;
    if (session.turns[0]?.turnId !== turnId) return;
    if (voice.readsReplies && voice.reply && reason === 'complete') app.attempt(speak(app, voice.reply));
    voice.reply = '';
  },
};

export const voiceKeys: Binding[] = [
  {
    keys: ['ctrl+space', 'ctrl+t'],
    // Many keyboards switch language with it, so it opens the microphone only once that was asked for.
    run: (app) =>
      app.state.voice.enabled
        ? toggleRecording(app)
        : app.state.transcript.add(noteBlock('Voice input is off. /voice turns it on')),
    help: [RECORD_KEY, 'after /voice: start or stop recording'],
  },
  { keys: ['enter'], when: ({ state }) => Boolean(state.voice.recording) && !state.draft.text, run: toggleRecording },
  { keys: ['escape'], when: ({ state }) => Boolean(state.voice.recording), run: (app) => cancel(app, 'listening') },
  { keys: ['escape'], when: ({ state }) => state.voice.speaking > 0, run: (app) => cancel(app, 'speaking') },
];

/** Without an argument, the other way. */
function wanted(command: string, argument: string, current = false): boolean {
  if (!/^(on|off|)$/i.test(argument))
    throw new SnowpeaError('invalid_params', `Use /${command} on or /${command} off.`);
  return argument ? argument.toLowerCase() === 'on' : !current;
}

export const voiceCommands: UiCommand[] = [
  {
    name: 'voice',
    argsSchema: '[on|off]',
    summary: `turn voice input on or off; ${RECORD_KEY} then records`,
    async run(app, argument) {
      const { voice, transcript } = app.state;
      if (wanted('voice', argument, voice.enabled)) {
        return transcript.add(
          noteBlock(`Voice input is on (${await enableInput(app)}). ${RECORD_KEY} starts and stops a recording`),
        );
      }
      voice.enabled = false;
      await cancel(app, 'listening');
      transcript.add(noteBlock('Voice input is off'));
    },
  },
  {
    name: 'rec',
    argsSchema: '',
    summary: 'start or stop recording; the words go into the draft',
    run: toggleRecording,
  },
  {
    name: 'tts',
    argsSchema: '[on|off]',
    summary: 'read each reply aloud',
    async run(app, argument) {
      const { voice, transcript } = app.state;
      const on = wanted('tts', argument, voice.readsReplies);
      const status = on
        ? await requireAudio(app, 'reading aloud', { tts: 'text-to-speech', player: 'speakers' })
        : undefined;
      voice.readsReplies = on;
      if (!on) await cancel(app, 'speaking');
      transcript.add(
        noteBlock(
          status ? `Replies are read aloud (${status.tts.provider}). Esc stops one` : 'Replies are not read aloud',
        ),
      );
    },
  },
];

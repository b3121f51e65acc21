import type { Place } from '../../core/audio/engine.ts';
import type { Voice } from '../../core/audio/voice.ts';
import type { Connection } from '../connection.ts';
import type { Call, Handlers } from '../dispatch.ts';

const setup = () => import('../../core/audio/setup.ts');
const placeOf = ({ daemon, client }: Call): Place => ({
  settings: daemon.core.settings.global.read(),
  env: client.env,
});

const voices = new WeakMap<Connection, Promise<Voice>>();

function voiceOf({ client }: Call): Promise<Voice> {
  const known = voices.get(client);
  if (known) return known;
  const voice = import('../../core/audio/voice.ts').then(({ Voice }) => new Voice());
  voices.set(client, voice);
  client.onClose(async () => (await voice).close());
  return voice;
}

export const audioHandlers = {
  'audio.status': async (_params, call) => (await setup()).audioStatus(placeOf(call)),

  'audio.choices': async (_params, call) => (await setup()).audioChoices(placeOf(call)),

  'audio.setup': async (params, { daemon, client }) =>
    (await setup()).setUpAudio(daemon.core.settings, params, client.env),

  async 'audio.listen'({ sessionId }, call) {
    const folder = call.daemon.core.archive.folderOf(call.client.attachment(sessionId).session.id, 'tmp');
    return { text: await (await voiceOf(call)).listen(folder, placeOf(call)) };
  },

  async 'audio.finish'(_params, call) {
    (await voiceOf(call)).finishRecording();
    return null;
  },

  async 'audio.speak'({ sessionId, text }, call) {
    const { audioFolder } = call.client.attachment(sessionId).session;
    return (await voiceOf(call)).speak(text, audioFolder, placeOf(call));
  },

  async 'audio.cancel'({ activity }, call) {
    await (await voiceOf(call)).cancel(activity);
    return null;
  },
} satisfies Partial<Handlers>;

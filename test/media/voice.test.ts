import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type TestContext, test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { createSandbox, isRunning, until } from '../support/sandbox.ts';
import { call, scripted } from '../support/scripted.ts';
import { ctrl, KEYS, openTerminal } from '../support/terminal.ts';
import { installOnly, PLAYER, pidOf, RECORDER, WHISPER } from './support.ts';

const ok = () => ({ text: 'ok' });
const ESPEAK = 'exec espeak-ng "$@"';
const audioTools = async (sandbox) =>
  (await sandbox.json(['tools', 'list']))
    .filter(({ category }) => category === 'audio')
    .map(({ state, permissionTag, provider }) => `${state} ${permissionTag} ${provider}`);

async function audioServer(t: TestContext, answer: string, status = 200) {
  const requests: { url?: string; headers: any; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    response.writeHead(status, { connection: 'close' }).end(answer);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close());
  return { requests, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
}

test('without a backend the audio tools are inactive and unsent, and auto never picks a hosted one', async (t) => {
  const { sandbox, model } = await scripted(t, ok);
  installOnly(sandbox, { 'edge-tts': '', piper: '', say: '' });
  sandbox.env.OPENAI_API_KEY = 'sk-dummy-0123456789';
  if (process.platform !== 'darwin')
    assert.deepEqual(await audioTools(sandbox), ['inactive read null', 'inactive read null']);
  await sandbox.turn('hi');
  assert.ok(!model.requests[0].toolNames.includes('transcribe_audio'));
  const { client, sessionId } = await openSession(sandbox);
  await assert.rejects(client.call('audio.listen', { sessionId }), /no transcription backend: install whisper/);

  assert.equal((await sandbox.run(['setup', '--stt', 'OpenAI', '--tts', 'edge-tts'])).code, 0);
  assert.deepEqual(await audioTools(sandbox), ['active network openai', 'active network edge-tts']);
  assert.match((await sandbox.run(['setup', '--tts', 'piper'])).stderr, /piper is not ready: set audio.tts.model/);
  assert.match((await sandbox.run(['setup', '--tts', 'studio'])).stderr, /no speech backend "studio"/);
  const { stdout } = await sandbox.run(['doctor']);
  assert.match(stdout, /images +sharp.*listening +no audio recorder.*speaking +no audio player/s);
});

test('espeak-ng speaks English and Korean into real WAV files, which go with the session', async (t) => {
  const script = [
    call('text_to_speech', { text: '**Hello** from `snowpea`', play: true }),
    call('text_to_speech', { text: '안녕하세요' }),
    call('text_to_speech', { text: 'hi', voice: '--path=/' }),
    call('transcribe_audio', { path: '-memo.wav' }),
    ok,
  ];
  const { sandbox, model } = await scripted(t, script, { files: { '-memo.wav': 'RIFF' } });
  installOnly(sandbox, {
    'espeak-ng': `echo "$@" >> "$TRACE/args"; ${ESPEAK}`,
    paplay: 'exit 1',
    aplay: PLAYER,
    whisper: WHISPER,
  });
  const { payloads, sessionId } = await sandbox.turn('talk', ['--mode', 'plan']);
  assert.ok(model.requests[0].bytes < 10_000);
  const spoken = payloads('audio.spoken');
  assert.deepEqual(
    spoken.map(({ mime, provider, played }) => [mime, provider, played]),
    [
      ['audio/wav', 'espeak-ng', true],
      ['audio/wav', 'espeak-ng', false],
    ],
  );
  for (const { path } of spoken) {
    const wav = readFileSync(path);
    const samples = new Int16Array(new Uint8Array(wav.subarray(44)).buffer);
    const seconds = samples.length / wav.readUInt32LE(24);
    assert.ok(seconds > 0.5 && seconds < 3 && samples.some((sample) => sample > 5000), `${seconds} s`);
  }
  assert.deepEqual(readFileSync(join(sandbox.project, 'played')), readFileSync(spoken[0].path));
  assert.match(sandbox.read('args'), /-v ko\n$/);
  const [, , refused, heard] = payloads('tool.result');
  assert.match(refused.error, /not a plain name/);
  assert.equal(heard.output, 'hello from the microphone');
  await sandbox.run(['session', 'delete', sessionId]);
  assert.deepEqual(readdirSync(join(sandbox.home, 'audio')), []);
});

test("text reaches the user's own command as one argument, and never a shell", async (t) => {
  const sandbox = createSandbox(t);
  installOnly(sandbox, { 'my voice': 'printf %s "$2" > "$1"', hear: PLAYER });
  const use = (command: string) => sandbox.writeSettings({ audio: { tts: { command }, player: 'hear {path}' } });
  const { client, sessionId } = await openSession(sandbox);
  const text = `--help; $(echo x) "it's" {out} $&.`;
  use('"my voice" {out} {text}');
  await client.call('audio.speak', { sessionId, text });
  assert.equal(sandbox.read('played'), ` ${text}`);
  use('sh -c "echo {text} > {out}"');
  await assert.rejects(client.call('audio.speak', { sessionId, text }), /an argument of its own/);
  assert.deepEqual(readdirSync(join(sandbox.home, 'audio', sessionId)), []);
});

test('a recording is finished with SIGINT, by the first recorder that works, and read by whisper-cli', async (t) => {
  const sandbox = createSandbox(t, { 'ggml.bin': '' });
  installOnly(sandbox, {
    rec: 'echo no default device >&2; exit 1',
    arecord: RECORDER,
    'whisper-cli': 'test -s "$4" && echo " [BLANK_AUDIO] $5 $6"',
  });
  sandbox.writeSettings({ audio: { stt: { model: join(sandbox.project, 'ggml.bin') } } });
  const { client, sessionId } = await openSession(sandbox);
  const listening = client.call('audio.listen', { sessionId });
  await pidOf(sandbox, 'recorder');
  await client.call('audio.finish', {});
  assert.deepEqual(await listening, { text: '-l auto' });
  assert.deepEqual(readdirSync(join(sandbox.home, 'tmp')), []);

  installOnly(sandbox, { arecord: 'exit 2' });
  await assert.rejects(
    client.call('audio.listen', { sessionId }),
    /rec failed \(no default device\); arecord failed \(exit 2\). Check the microphone/,
  );
});

for (const ending of ['the client', 'the daemon']) {
  test(`neither recorder nor player outlives ${ending}`, async (t) => {
    const sandbox = createSandbox(t, { hold: '' });
    installOnly(sandbox, { arecord: RECORDER, whisper: WHISPER, 'espeak-ng': ESPEAK, aplay: PLAYER });
    const clients = [await openSession(sandbox), await openSession(sandbox)];
    clients[0].client.call('audio.listen', { sessionId: clients[0].sessionId }).catch(() => {});
    clients[1].client.call('audio.speak', { sessionId: clients[1].sessionId, text: 'Hello' }).catch(() => {});
    const pids = [await pidOf(sandbox, 'recorder'), await pidOf(sandbox, 'player')];
    if (ending === 'the daemon') await sandbox.run(['daemon', 'stop']);
    else for (const { socket } of clients) socket.destroy();
    await until(() => !pids.some(isRunning) && readdirSync(join(sandbox.home, 'tmp')).length === 0);
  });
}

test("a chosen hosted backend asks first in accept mode, and OpenAI's key goes only to OpenAI's address", async (t) => {
  const [listener, speaker] = [await audioServer(t, '{"text":"heard"}'), await audioServer(t, 'RIFF0000WAVE')];
  const script = [
    call('transcribe_audio', { path: 'a.mp3', language: 'ko' }),
    call('text_to_speech', { text: '# Hi' }),
    ok,
  ];
  const { sandbox, model } = await scripted(t, script, { files: { 'a.mp3': 'ID3sound' } });
  installOnly(sandbox, {});
  sandbox.writeSettings({
    providers: {
      ...model.settings('anthropic').providers,
      openai: { api_key: 'sk-dummy-0123456789', base_url: listener.url },
    },
    audio: {
      stt: { provider: 'openai' },
      tts: { provider: 'openai', base_url: `${speaker.url}/`, model: 'm', voice: 'v' },
    },
  });
  const session = await openSession(sandbox);
  assert.equal((await session.turn('go', { allow: true })).length, 2);
  assert.equal(session.payloads('tool.result')[0].output, 'heard');
  const [{ url, headers, body }] = listener.requests;
  const form = await new Response(body, { headers }).formData();
  const file = form.get('file') as File;
  assert.deepEqual(
    [url, headers.authorization, form.get('model'), form.get('language'), file.name, await file.text()],
    ['/v1/audio/transcriptions', 'Bearer sk-dummy-0123456789', 'gpt-transcribe', 'ko', 'audio.mp3', 'ID3sound'],
  );
  const [speech] = speaker.requests;
  assert.deepEqual(
    [speech.url, speech.headers.authorization, JSON.parse(speech.body.toString())],
    ['/v1/audio/speech', undefined, { model: 'm', voice: 'v', input: 'Hi.', response_format: 'wav' }],
  );
});

test('a recording that could not be transcribed is kept until the client leaves', async (t) => {
  const server = await audioServer(t, '{"error":{"message":"Bad key sk-dummy-0123456789"}}', 401);
  const sandbox = createSandbox(t);
  installOnly(sandbox, { arecord: RECORDER });
  sandbox.writeSettings({
    providers: { openai: { api_key: 'sk-dummy-0123456789', base_url: server.url } },
    audio: { stt: { provider: 'openai' } },
  });
  const { client, sessionId, socket } = await openSession(sandbox);
  const failure = client.call('audio.listen', { sessionId }).catch((error) => error.message);
  await pidOf(sandbox, 'recorder');
  await client.call('audio.finish', {});
  const [, path] = /refused \(401: Bad key \[key\]\).* is at (\S+)/.exec(await failure)!;
  assert.ok(existsSync(path));
  socket.destroy();
  await until(() => !existsSync(path));
});

test('setup audio asks for each side, says why a choice cannot work, and saves only at the end', async (t) => {
  const sandbox = createSandbox(t);
  installOnly(sandbox, { 'espeak-ng': ESPEAK });
  for (const last of [ctrl('c'), `en-gb${KEYS.enter}`]) {
    const ui = openTerminal(t, sandbox, { args: ['setup', 'audio'] });
    const answers = [
      ['Choice .1.:', 'openai'],
      ['set OPENAI_API_KEY.[^]*Choice .1.:', 'command'],
      ['for the recording:', 'hear {path}'],
      ['aloud[^]*Choice .1.:', 'espeak'],
    ];
    for (const [question, answer] of answers) {
      await ui.when(() => new RegExp(`${question}\\s*$`).test(ui.text()), question);
      ui.press(answer, KEYS.enter);
    }
    await ui.sees('Voice, or Enter');
    assert.ok(!existsSync(join(sandbox.home, 'settings.json')));
    ui.press(last);
    await ui.exit();
  }
  assert.deepEqual(JSON.parse(sandbox.read(join(sandbox.home, 'settings.json'))).audio, {
    stt: { provider: 'command', command: 'hear {path}' },
    tts: { provider: 'espeak-ng', voice: 'en-gb' },
  });
});

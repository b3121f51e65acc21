import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import sharp from 'sharp';
import { openSession } from '../support/rpc.ts';
import { isRunning, until } from '../support/sandbox.ts';
import { ctrl, KEYS, openTerminal, pasted } from '../support/terminal.ts';
import { installOnly, PLAYER, pdf, picture, pidOf, RECORDER, seeing, sentFiles, textOf, WHISPER } from './support.ts';

const answer = () => ({ text: 'I see **it**.\n\n```\ncode\n```' });
const image = await picture(64, 32).png().toBuffer();
const HINT = '(backspace removes the last · Ctrl+X clears)';
const CTRL_SPACE = '\0';

async function start(t, files = {}, programs?: Record<string, string>) {
  const { sandbox, model } = await seeing(t, answer, files);
  if (programs) installOnly(sandbox, programs);
  const ui = openTerminal(t, sandbox);
  await ui.ready();
  return { ui, sandbox, model, at: (name: string) => join(sandbox.project, name) };
}

test('dropped paths become chips, which are removed by key, sent with the prompt and shown on replay', async (t) => {
  const { ui, sandbox, model, at } = await start(t, { 'my shot.png': image, 'b.pdf': pdf(1_200_000) });
  ui.press(pasted(at('b.pdf')));
  await ui.sees(`[📎 b.pdf 1.2MB] ${HINT}\n>`);
  ui.press(ctrl('x'));
  await ui.stopsSeeing('📎');
  ui.press(pasted(`${at('my\\ shot.png')} '${at('b.pdf')}' `));
  await ui.sees(/\[📎 my shot.png \d+B\] \[📎 b.pdf/);
  ui.press(KEYS.backspace, '/cost', KEYS.enter);
  await ui.sees(/› \/cost\n[\s\S]*\[📎 my shot.png \d+B\] \(/);
  ui.press('what is wrong?', KEYS.enter);
  await ui.finishes('I see it.');
  assert.match(ui.text(), /› what is wrong\?\n {2}📎 my shot.png\n/);
  assert.doesNotMatch(ui.text(), /\[📎/);
  assert.equal(sentFiles(model.requests[0]).length, 1);

  const [{ sessionId }] = await sandbox.json(['session', 'list']);
  await openTerminal(t, sandbox, { args: ['--resume', sessionId] }).sees('› what is wrong?\n  📎 my shot.png');
});

test('a pasted path stays text after an undo, in a command, and when it names a secret', async (t) => {
  const { ui, model, at } = await start(t, { 'a.txt': 'plain', '.env': 'TOKEN=hidden' });
  ui.press(pasted('./a.txt'), ctrl('_'));
  await ui.sees('> ./a.txt\n');
  ui.press(ctrl('u'), '!cat ', pasted('./a.txt'));
  await ui.sees('> !cat ./a.txt\n');
  ui.press(ctrl('u'), pasted(at('.env')), 'explain', KEYS.enter);
  await ui.finishes('I see it.');
  assert.match(ui.text(), /\.env may hold secrets/);
  assert.doesNotMatch(ui.text() + textOf(model.requests[0]), /📎|hidden/);
});

test('a damaged image is refused with the draft and its chip still there', async (t) => {
  const { ui, sandbox, model } = await start(t, { 'a b.png': image.subarray(0, 70) });
  ui.press('/attach gone.png', KEYS.enter, '/attach a b.png', KEYS.enter, 'look', KEYS.enter);
  await ui.sees(/no such file[\s\S]*a b.png is damaged[\s\S]*\[📎 a b.png 70B\].*\n> look/);
  sandbox.write('a b.png', image);
  ui.press(KEYS.enter);
  await ui.finishes('I see it.');
  assert.equal(sentFiles(model.requests[0]).length, 1);
});

test('Ctrl+V takes an image from xclip, whose temporary file goes with the client', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { sandbox, model } = await seeing(t, answer, { 'a.png': image, 'a.txt': 'words' });
  const { client, sessionId } = await openSession(sandbox);
  await assert.rejects(client.call('attachment.fromClipboard', { sessionId }), /no desktop.*\/attach/);
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset'], {
    env: sandbox.env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  t.after(() => server.kill());
  sandbox.env.DISPLAY = `:${String(await once(server.stdout, 'data')).trim()}`;
  async function copy(type: string, file: string) {
    const owner = spawn('xclip', ['-quiet', '-selection', 'clipboard', '-t', type, file], {
      env: sandbox.env,
      cwd: sandbox.project,
    });
    t.after(() => owner.kill());
    await once(owner.stderr, 'data');
  }
  const ui = openTerminal(t, sandbox);
  await ui.ready();
  await copy('UTF8_STRING', 'a.txt');
  ui.press(ctrl('v'));
  await ui.sees('There is no image on the clipboard');
  await copy('image/png', 'a.png');
  ui.press(ctrl('v'), 'this', KEYS.enter);
  await ui.finishes('I see it.');
  assert.match(ui.text(), /› this\n {2}📎 clipboard.png/);
  assert.deepEqual(await sharp(sentFiles(model.requests[0])[0]).raw().toBuffer(), await sharp(image).raw().toBuffer());
  assert.equal(readdirSync(join(sandbox.home, 'tmp')).length, 1);
  ui.press(ctrl('c'));
  await until(() => readdirSync(join(sandbox.home, 'tmp')).length === 0);
});

test('speech lands in the draft unsent, and Esc discards a recording', async (t) => {
  const { ui, sandbox, model, at } = await start(t, {}, { arecord: RECORDER, whisper: WHISPER });
  ui.press(CTRL_SPACE);
  await ui.sees('Voice input is off');
  ui.press('/rec', KEYS.enter);
  await ui.sees(/● REC 00:0\d/);
  const discarded = await pidOf(sandbox, 'recorder');
  rmSync(at('recorder.pid'));
  ui.press(KEYS.escape);
  await ui.stopsSeeing('● REC');
  assert.ok(!isRunning(discarded));
  ui.press('I said', CTRL_SPACE);
  await pidOf(sandbox, 'recorder');
  ui.press(CTRL_SPACE);
  await ui.sees('> I said hello from the microphone\n');
  assert.equal(model.requests.length, 0);
});

test('/tts reads a reply without its marks and code until Esc, and says what is missing', async (t) => {
  const { ui, sandbox, at } = await start(t, { hold: '' }, { aplay: PLAYER });
  ui.press('/voice', KEYS.enter);
  await ui.sees('voice input needs speech-to-text: no transcription backend');
  installOnly(sandbox, { 'espeak-ng': 'tee "$TRACE/said" | espeak-ng "$@"' });
  ui.press('/tts on', KEYS.enter);
  await ui.sees('🔊');
  ui.press('hi', KEYS.enter);
  const player = await pidOf(sandbox, 'player');
  await ui.sees('🔊 Esc stops');
  assert.equal(sandbox.read('said'), 'I see it.\nCode block.');
  ui.press(KEYS.escape);
  await ui.stopsSeeing('🔊 Esc stops');
  assert.ok(!isRunning(player));
  rmSync(at('said'));
  ui.press('/tts off', KEYS.enter);
  await ui.stopsSeeing('🔊');
  ui.press('again', KEYS.enter);
  await ui.finishes(/› again[\s\S]*I see it/);
  assert.ok(!existsSync(at('said')));
});

import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import sharp from 'sharp';
import { heldText } from '../../fixtures/model-server/script.ts';
import { openSession } from '../support/rpc.ts';
import { executable, until } from '../support/sandbox.ts';
import { call } from '../support/scripted.ts';
import { pdf, picture, seeing, sentFiles, textOf } from './support.ts';

const ok = () => ({ text: 'ok' });
const attach = (...paths: string[]) => paths.flatMap((path) => ['--attach', path]);
const small = await picture(40, 20).png().toBuffer();
const located = (width: number, height: number) =>
  picture(width, height)
    .withMetadata({ orientation: 6 })
    .withExifMerge({ IFD0: { Artist: 'AT HOME' }, IFD3: { GPSLatitudeRef: 'N' } })
    .jpeg()
    .toBuffer();

test('a photo arrives upright, reduced and without metadata, and is still there after a resume without it', async (t) => {
  const files = { 'photo.txt': await located(4000, 3000) };
  const { sandbox, model } = await seeing(t, ok, files);
  const { code, stdout, payloads, sessionId } = await sandbox.turn('look', attach('photo.txt'));
  assert.equal(code, 0);
  assert.deepEqual(payloads('turn.started')[0].attachments, [
    { name: 'photo.txt', mime: 'image/jpeg', bytes: files['photo.txt'].length },
  ]);
  const [sent] = sentFiles(model.requests[0]);
  const { width, height, exif } = await sharp(sent).metadata();
  assert.deepEqual([width, height, exif], [1176, 1568, undefined]);
  const log = sandbox.read(join(sandbox.home, 'sessions', sessionId, 'events.jsonl'));
  assert.ok(!(log + stdout).includes(sent.toString('base64').slice(0, 40)));

  rmSync(join(sandbox.project, 'photo.txt'));
  await sandbox.run(['daemon', 'stop']);
  await sandbox.turn('again', ['--resume', sessionId]);
  assert.deepEqual(sentFiles(model.requests[1]), [sent]);

  const folder = join(sandbox.home, 'attachments', sessionId);
  sandbox.write(join(folder, readdirSync(folder)[0]), 'damaged');
  const damaged = await sandbox.turn('and again', ['--resume', sessionId]);
  assert.match(damaged.stderr, /missing or damaged, the model is no longer shown photo.txt/);
  assert.deepEqual([damaged.code, sentFiles(model.requests[2])], [0, []]);
  await sandbox.run(['session', 'delete', sessionId]);
  assert.ok(!existsSync(folder));
});

test('text is inlined in any of its encodings, a PDF is sent, and the rest goes by name and type', async (t) => {
  const files = {
    'a.png': '\ufeffplain\r\ntext',
    'wide.txt': Buffer.from('\ufeff한글', 'utf16le'),
    'paper.pdf': pdf(),
    'x.zip': Buffer.from('PK\x03\x04\0\0'),
    'moving.webp': await picture(30, 30).webp().toBuffer(),
  };
  const { sandbox, model } = await seeing(t, ok, files);
  const { stderr } = await sandbox.turn('read', attach(...Object.keys(files), 'paper.pdf'));
  assert.match(textOf(model.requests[0]), /a.png:\nplain\ntext.*wide.txt:\n한글.*x.zip \(application\/zip, 6 bytes\)/s);
  assert.deepEqual(model.requests[0].messages[0].media, ['application/pdf', 'image/png']);
  assert.match(stderr, /only the name and type of x.zip/);
});

test('a file that cannot be sent is refused in one line, before any turn', async (t) => {
  const noise = sharp(randomBytes(300 * 300 * 3), { raw: { width: 300, height: 300, channels: 3 } });
  const many = Object.fromEntries(Array.from({ length: 21 }, (_, index) => [`${index}.txt`, 'x']));
  const bomb = await picture(64, 64).jpeg().toBuffer();
  bomb.write('75307530', bomb.indexOf('ffc0', 0, 'hex') + 5, 'hex');
  const files = {
    ...many,
    'cut.png': (await noise.clone().png().toBuffer()).subarray(0, 100_000),
    'cut.jpg': (await noise.clone().jpeg().toBuffer()).subarray(0, 20_000),
    'cut.pdf': pdf().subarray(0, 50),
    'bomb.jpg': bomb,
    'big.pdf': pdf(20_000_000),
    'half1.pdf': pdf(11_000_000),
    'half2.pdf': pdf(11_000_001),
    '.env': 'KEY=1',
  };
  const { sandbox, model } = await seeing(t, ok, files);
  symlinkSync('.env', join(sandbox.project, 'harmless.txt'));
  const cases: [string[], RegExp][] = [
    [['cut.png'], /cut.png is damaged/],
    [['cut.jpg'], /cut.jpg is damaged/],
    [['cut.pdf'], /cut.pdf is damaged/],
    [['bomb.jpg'], /30000×30000 pixels/],
    [['big.pdf'], /over the limit of 20 MB/],
    [['half1.pdf', 'half2.pdf'], /Together/],
    [Object.keys(many), /takes 20 attachments, not 21/],
    [['nothing.png'], /no such file/],
    [['.'], /a folder/],
    [['harmless.txt'], /may hold secrets.*@harmless.txt/],
    [[join(sandbox.home, 'settings.json')], /may hold secrets/],
  ];
  const { client, sessionId, payloads } = await openSession(sandbox);
  for (const [attachments, message] of cases) {
    await assert.rejects(client.call('session.prompt', { sessionId, text: 'look', attachments }), message);
  }
  const { code, stderr } = await sandbox.run(['-c', 'look', ...attach('.env')]);
  assert.deepEqual([code, stderr.split('\n').length, payloads('turn.started'), model.requests], [2, 2, [], []]);
  assert.ok(!existsSync(join(sandbox.home, 'attachments')));
});

test('a queued prompt keeps what its file held, and a plain prompt does not overtake it', async (t) => {
  const first = heldText('…');
  const files = { 'a.png': small, 'a.txt': 'before' };
  const { sandbox, model } = await seeing(t, [{ text: first }, ok, ok], files);
  const { client, sessionId, prompt, ended } = await openSession(sandbox);
  await prompt('one');
  await until(() => model.requests.length);
  const [, last] = await Promise.all([
    client.call('session.prompt', { sessionId, text: 'two', attachments: ['a.png', 'a.txt'] }),
    prompt('three'),
  ]);
  sandbox.write('a.txt', 'after');
  rmSync(join(sandbox.project, 'a.png'));
  first.end();
  await ended(last);
  assert.match(textOf(model.requests[2]), /two.*before.*three/s);
  assert.equal(sentFiles(model.requests[1]).length, 1);
});

for (const vendor of ['anthropic', 'openai', 'gemini', 'openrouter']) {
  test(`read_file and @path show ${vendor} an image and a PDF`, async (t) => {
    const files = { 'a.png': small, 'b.pdf': pdf() };
    const { sandbox, model } = await seeing(t, [call('read_file', { path: 'a.png' }), ok], files, vendor);
    assert.equal((await sandbox.turn('compare with @b.pdf')).code, 0);
    assert.deepEqual(
      model.requests[1].messages.flatMap(({ media = [] }) => media),
      ['application/pdf', 'image/png'],
    );
  });
}

test('a model that cannot see gets a marker, and the user is told', async (t) => {
  const { sandbox, model } = await seeing(t, ok, { 'a.png': small });
  const { stderr } = await sandbox.turn('look', [...attach('a.png'), '--provider', 'anthropic:unheard-of']);
  assert.match(stderr, /unheard-of is not known to see.*only the name of a.png/);
  assert.match(textOf(model.requests[0]), /\[image attached: a.png\]/);
  assert.deepEqual(sentFiles(model.requests[0]), []);
});

test('media that the vendor rejects is left out from then on; a rejection for another cause drops nothing', async (t) => {
  let refuseAll = false;
  const script = (request) =>
    refuseAll || sentFiles(request).some((file) => file.includes('%PDF'))
      ? { status: 400, message: 'Bad input' }
      : ok();
  const { sandbox, model } = await seeing(t, script, { 'a.png': small, 'locked.pdf': pdf() });
  const { sessionId } = await sandbox.turn('one', attach('a.png'));
  const resume = ['--resume', sessionId];
  const second = await sandbox.turn('two', [...resume, ...attach('locked.pdf')]);
  assert.equal(second.code, 0);
  assert.match(second.stderr, /Bad input.*no longer shown locked.pdf/);
  refuseAll = true;
  assert.equal((await sandbox.turn('three', resume)).code, 1);
  refuseAll = false;
  const before = model.requests.length;
  await sandbox.turn('four', resume);
  assert.deepEqual(
    model.requests.slice(before).map((request) => sentFiles(request).length),
    [1],
  );
});

test('a request too large for the vendor loses its media, and the session goes on', async (t) => {
  const script = (request) => (sentFiles(request).length > 0 ? { status: 413 } : ok());
  const { sandbox } = await seeing(t, script, { 'a.pdf': pdf() });
  const { code, stderr } = await sandbox.turn('read', attach('a.pdf'));
  assert.equal(code, 0);
  assert.match(stderr, /attachments are too large/);
});

test('old media make way for new, so no request outgrows what vendors take', async (t) => {
  const { sandbox, model } = await seeing(t, () => ({ text: 'ok', usage: null }));
  const { client, sessionId, ended, payloads } = await openSession(sandbox);
  for (let index = 0; index < 4; index++) {
    sandbox.write(`${index}.pdf`, pdf(5_000_000 + index));
    await ended(
      (await client.call('session.prompt', { sessionId, text: 'read', attachments: [`${index}.pdf`] })).turnId,
    );
  }
  assert.deepEqual(
    model.requests.map((request) => sentFiles(request).length),
    [1, 2, 1, 2],
  );
  assert.match(payloads('notice')[0].message, /no longer shown 0.pdf, 1.pdf/);
});

test('without sharp a small image still goes, without its metadata, and a large one says what is missing', async (t) => {
  const files = {
    'a.jpg': await located(60, 40),
    'b.png': await picture(50, 50)
      .withExif({ IFD0: { Artist: 'AT HOME' } })
      .png()
      .toBuffer(),
    'c.gif': await picture(30, 30).gif().toBuffer(),
    'd.webp': await picture(20, 20).webp().toBuffer(),
    'large.png': await picture(2000, 10).png().toBuffer(),
    'cut.png': small.subarray(0, -20),
  };
  const { sandbox, model } = await seeing(t, ok, files);
  const installed = join(sandbox.root, 'installed');
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(dirname(executable), '..', name), join(installed, name), { recursive: true });
  const run = (...paths: string[]) =>
    sandbox.turn('look', attach(...paths), { executable: join(installed, 'bin/snowpea.js') });
  await run('a.jpg', 'b.png', 'c.gif', 'd.webp');
  const sent = sentFiles(model.requests[0]);
  assert.deepEqual(
    await Promise.all(
      sent.map(async (file) => (await sharp(file).raw().toBuffer({ resolveWithObject: true })).info.width),
    ),
    [60, 50, 30, 20],
  );
  assert.ok(files['a.jpg'].includes('AT HOME') && !sent.some((file) => file.includes('AT HOME')));
  assert.match((await run('large.png')).stderr, /large.png \(2000×10\).*sharp library is not installed/);
  assert.match((await run('cut.png')).stderr, /cut.png is damaged/);
});

test('images are decoded outside the daemon, which outlives a decoder that crashes', async (t) => {
  const { sandbox, model } = await seeing(t, ok, { 'a.png': small });
  const preload = `const { existsSync } = require('node:fs');
    const open = process.dlopen;
    process.dlopen = (...args) => {
      if (existsSync(${JSON.stringify(join(sandbox.project, 'crash'))})) process.kill(process.pid, 'SIGKILL');
      return open(...args);
    };`;
  sandbox.write('preload.cjs', preload);
  sandbox.env.NODE_OPTIONS = `--require ${JSON.stringify(join(sandbox.project, 'preload.cjs'))}`;
  await sandbox.turn('look', attach('a.png'));
  assert.equal(sentFiles(model.requests[0]).length, 1);
  const { pid } = await sandbox.json(['daemon', 'status']);
  sandbox.write('crash', '');
  assert.match((await sandbox.run(['-c', 'look', ...attach('a.png')])).stderr, /a\.png could not be converted/);
  assert.equal((await sandbox.json(['daemon', 'status'])).pid, pid);
});

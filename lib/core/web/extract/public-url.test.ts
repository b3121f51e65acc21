import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { isPublicAddress } from './addresses.ts';
import { publicUrl } from './public-url.ts';

const words = (text: string) => text.split(/\s+/);

test('special ranges end exactly where the public internet begins', () => {
  const special = `0.1.2.3 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.9.9.9 169.254.0.1 172.16.0.0
    172.31.255.255 192.0.0.8 192.168.255.255 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:a00:1
    ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::808:808 2001::1 2001:db8::1 2002:a00:1:: fc00::1 fd12::1 fe80::1%eth0
    fec0::1 ff02::1 2600::1%1 nonsense`;
  const open = `1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 192.169.0.0
    223.255.255.255 ::ffff:11.0.0.1 64:ff9b::b00:1 2001:200::1 2600::1`;
  assert.deepEqual(words(special).filter(isPublicAddress), []);
  assert.deepEqual(words(open).filter(isPublicAddress), words(open));
});

test('every spelling of an IPv4 address gets the verdict of its dotted form', () => {
  const byte = fc.nat(255);
  const first = fc.oneof(byte, fc.constantFrom(0, 10, 100, 127, 172, 224));
  const passes = (host: string) => {
    try {
      return Boolean(publicUrl(`http://${host}/`));
    } catch (error: any) {
      assert.equal(error.code, 'url_blocked');
      return false;
    }
  };
  const property = fc.property(fc.tuple(first, byte, byte, byte), (bytes) => {
    const dotted = bytes.join('.');
    const number = Buffer.from(bytes).readUInt32BE();
    const spellings = [
      `${number}`,
      `0x${number.toString(16)}`,
      bytes.map((part) => `0${part.toString(8)}`).join('.'),
      `${bytes[0]}.${number % 2 ** 24}`,
      `${dotted}.`,
      bytes.join('。'),
      `[::ffff:${dotted}]`,
      `[64:ff9b::${dotted}]`,
    ];
    for (const host of spellings) assert.equal(passes(host), isPublicAddress(dotted), host);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('URLs are taken as typed, but only public http ones pass', () => {
  assert.equal(publicUrl(' a.test:8443/x#y ').href, 'https://a.test:8443/x');
  assert.equal(publicUrl('HTTP://me:pw@A.test').href, 'http://a.test/');
  for (const url of words(
    'file:///a data:,a ftp://a.test localhost:3000 http://wiki/ a.localhost db.internal. tv.local',
  )) {
    assert.throws(() => publicUrl(url), { code: 'url_blocked' }, url);
  }
  assert.throws(() => publicUrl('/docs/a.md'), { code: 'invalid_params' });
});

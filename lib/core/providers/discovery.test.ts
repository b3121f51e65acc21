import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addressesToTry } from './discovery.ts';

test('the usual ports are tried unless a list replaces them', () => {
  assert.deepEqual(addressesToTry({}), ['localhost:11434', 'localhost:1234', 'localhost:8080', 'localhost:8000']);
  assert.deepEqual(addressesToTry({ SNOWPEA_LOCAL_SERVERS: '' }), []);
  assert.deepEqual(addressesToTry({ SNOWPEA_LOCAL_SERVERS: 'a:1, b:2,' }), ['a:1', 'b:2']);
});

test('OLLAMA_HOST is read in the forms that Ollama takes', () => {
  const forms = {
    '0.0.0.0': 'http://127.0.0.1:11434',
    ':9': 'http://127.0.0.1:9',
    '[::]:9': 'http://127.0.0.1:9',
    ' box ': 'http://box:11434',
    'https://box/ollama': 'https://box/ollama',
  };
  for (const [OLLAMA_HOST, address] of Object.entries(forms)) {
    assert.deepEqual(addressesToTry({ OLLAMA_HOST }).slice(0, 2), [address, 'localhost:1234']);
  }
});

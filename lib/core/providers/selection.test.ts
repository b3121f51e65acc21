import assert from 'node:assert/strict';
import { test } from 'node:test';
import { globalSettings } from '../settings/schema.ts';
import { chooseModel, configuredKeys, endpointFor, listProviders, type ModelQuestion } from './selection.ts';

const settingsOf = (saved: object) => globalSettings.parse(saved);
const profiles = { fast: { provider: 'kimi', model: 'k' } };

function chosen(saved: object, question: Partial<ModelQuestion> = {}) {
  const choice = chooseModel({ settings: settingsOf(saved), env: {}, ...question });
  return choice && `${choice.provider} ${choice.model} ${choice.source}`;
}

test('a reference beats the environment, which beats the settings, which beat a key that is found', () => {
  const all = { providers: { default: 'glm' }, models: { default: 'fast', profiles } };
  const env = { XAI_API_KEY: 'k', SNOWPEA_PROVIDER: 'qwen:q' };
  assert.equal(chosen(all, { env, ref: 'Local:qwen3:8b' }), 'local qwen3:8b flag');
  assert.equal(chosen(all, { env, ref: 'inherit' }), 'qwen q environment');
  assert.equal(chosen(all, { projectDefault: true }), 'kimi k project');
  assert.equal(chosen({ providers: all.providers }, { env: { XAI_API_KEY: 'k' } }), 'glm glm-5.4 settings');
  assert.equal(chosen({}, { env: { ANTHROPIC_API_KEY: ' ', XAI_API_KEY: 'k' } }), 'xai grok-4.7 detected');
  assert.equal(chosen({}), null);
});

test('a bare model id needs a current vendor', () => {
  const current = { provider: 'local', model: 'a', source: 'settings' } as const;
  assert.equal(chosen({}, { ref: 'llama3:8b', refSource: 'session', current }), 'local llama3:8b session');
  assert.throws(
    () => chosen({ models: { profiles } }, { ref: 'constructor' }),
    /Unknown vendor or profile "constructor".*fast, anthropic/,
  );
  assert.throws(() => chosen({}, { env: { SNOWPEA_PROVIDER: 'nope' } }), /in SNOWPEA_PROVIDER/);
  assert.throws(() => chosen({}, { ref: 'local' }), { code: 'not_configured' });
});

test('a stored key wins, is cleaned, and must fit a header', () => {
  const keyOf = (api_key?: string, env = {}) =>
    endpointFor({ provider: 'gemini', model: 'm' }, settingsOf({ providers: { gemini: { api_key } } }), env).apiKey;
  assert.equal(keyOf(' "stored"\r\n', { GEMINI_API_KEY: 'env' }), 'stored');
  assert.equal(keyOf('', { GOOGLE_API_KEY: 'env' }), 'env');
  assert.throws(() => keyOf(), { code: 'not_configured', message: /GEMINI_API_KEY.*snowpea setup --vendor gemini/ });
  for (const key of ['a\nb', 'sk-…abc']) assert.throws(() => keyOf(key), /copy it again/);
});

test('base URLs are taken as people type them', () => {
  const urlOf = (provider: string, base_url: string) =>
    endpointFor({ provider, model: 'm' }, settingsOf({ providers: { [provider]: { base_url, api_key: 'k' } } }), {})
      .baseUrl;
  for (const typed of [
    'localhost:8080',
    ' HTTP://localhost:8080/ ',
    'http://localhost:8080/v1/',
    'localhost:8080/v1/chat/completions',
  ]) {
    assert.equal(urlOf('local', typed), 'http://localhost:8080/v1');
  }
  assert.equal(urlOf('local', '192.168.1.9:8000'), 'http://192.168.1.9:8000/v1');
  assert.equal(
    urlOf('openai', 'example.com:8443/openai/v1?api-version=1'),
    'https://example.com:8443/openai/v1?api-version=1',
  );
  assert.equal(urlOf('anthropic', 'https://example.com/v1/messages'), 'https://example.com');
  assert.equal(urlOf('minimax', 'https://example.com/v1'), 'https://example.com/anthropic');
  for (const typed of ['ftp://host', 'not a url', 'http://me:secret@host']) {
    assert.throws(() => urlOf('local', typed), { code: 'invalid_config', message: /^(?!.*secret).*--base-url/ });
  }
});

test('lists vendors even when the default is broken, and finds every key', () => {
  const settings = settingsOf({ providers: { default: 'nope', openai: { api_key: 'one' } } });
  const env = { OPENAI_API_KEY: 'two\n', KIMI_API_KEY: 'three' };
  assert.deepEqual(
    listProviders(settings, env)
      .filter((row) => row.configured)
      .map((row) => row.vendor),
    ['openai', 'kimi'],
  );
  assert.deepEqual(configuredKeys(settings, env), ['one', 'two', 'three']);
});

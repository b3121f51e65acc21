import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openSession } from '../support/rpc.ts';
import { ask, obedient, unruly } from './support.ts';

const object = (properties: object) => ({ type: 'object', properties });
const ODD_SCHEMAS = [
  {
    name: 'either',
    inputSchema: {
      anyOf: [{ $ref: '#/$defs/byId' }, object({ url: { type: 'string' } })],
      $defs: { byId: object({ id: { type: 'integer' } }) },
    },
  },
  { name: 'bare_array', inputSchema: object({ tags: { type: 'array', required: true } }) },
  { name: 'no_schema' },
  { name: 'dangling', inputSchema: object({ a: { $ref: '#/nowhere' } }) },
  { name: 'mistyped', inputSchema: object({ a: { type: 'int' } }) },
];

test('odd schemas are adapted for each vendor, or left out with a warning that names the tool', async (t) => {
  const { sandbox, model, declare, mcp, offered } = await obedient(t);
  declare({ a: unruly(sandbox, 'a', ODD_SCHEMAS).entry });
  await mcp('test', 'a');
  for (const vendor of ['anthropic', 'openai', 'gemini', 'local']) {
    sandbox.writeSettings(model.settings(vendor));
    const args = { id: '7', extra: null, nested: { list: [1, 'true'] } };
    const turn = await sandbox.turn(ask('mcp__a__either', args), ['--mode', 'auto']);
    assert.deepEqual(JSON.parse(turn.payloads('tool.result')[0].output), { name: 'either', args });
    assert.deepEqual(offered(), ['mcp__a__either', 'mcp__a__bare_array', 'mcp__a__no_schema']);
    const sent = JSON.stringify(model.requests.at(-1)!.body.tools);
    assert.ok(sent.includes('"properties":{"id":{"type":"integer"},"url":{"type":"string"}}'), sent);
    assert.ok(sent.includes('"tags":{"type":"array","items":{}}'), sent);
    assert.deepEqual(
      turn.payloads('notice').map(({ message }) => /tool (\w+) of MCP server a/.exec(message)?.[1]),
      ['dangling', 'mistyped'],
    );
  }
});

test('long names that differ in their last letter stay apart, also after a restart', async (t) => {
  const { sandbox, declare, mcp, result, offered } = await obedient(t);
  const names = ['a', 'b'].map((last) => 'very.long.'.repeat(8).slice(0, 79) + last);
  declare({
    'My Server': unruly(
      sandbox,
      'a',
      names.map((name) => ({ name })),
    ).entry,
  });
  await mcp('test', 'My Server');
  await sandbox.turn('hello');
  const sent = offered();
  await sandbox.run(['daemon', 'stop']);
  for (const [index, name] of names.entries()) assert.equal(JSON.parse((await result(sent[index]!)).output).name, name);
  assert.deepEqual(offered(), sent);
});

test('300 tools add under 2 KB to a request, and are found, then gated under their own names', async (t) => {
  const { sandbox, model, declare, mcp, result } = await obedient(t, { vendor: 'gemini' });
  await sandbox.turn('hello');
  const tools = Array.from({ length: 300 }, (_, index) => ({
    name: ['cancel_invoice', 'list_invoices'][index - 250] ?? `report_${index}`,
    description: `Works with the records of department ${index}, and may list or cancel them.`,
    inputSchema: object({ id: { type: 'string' } }),
    annotations: { readOnlyHint: index === 251 },
  }));
  declare({ erp: unruly(sandbox, 'erp', tools).entry });
  await mcp('test', 'erp');
  await sandbox.turn('hello');
  const added = model.requests[1]!.bytes - model.requests[0]!.bytes;
  assert.ok(added > 0 && added < 2000, `${added} bytes`);

  const best = JSON.parse((await result('mcp_search', { query: 'cancel invoices' })).output.split('\n')[0]);
  assert.deepEqual([best.name, best.parameters], ['mcp__erp__cancel_invoice', tools[250]!.inputSchema]);
  const cancel = ask('mcp_call', { tool: best.name, arguments: { id: '9' } });
  const session = await openSession(sandbox);
  const [question] = await session.turn(cancel, { allow: true, scope: 'session' });
  assert.deepEqual([question.tool, question.args], [best.name, { id: '9' }]);
  assert.deepEqual(JSON.parse(session.payloads('tool.result')[0].output), {
    name: 'cancel_invoice',
    args: { id: '9' },
  });
  assert.equal((await session.turn(cancel)).length, 0);
  assert.equal((await session.turn(ask('mcp_call', { tool: 'mcp__erp__report_1' }))).length, 1);

  assert.equal((await sandbox.turn(cancel, ['--mode', 'plan'])).payloads('error')[0].code, 'mode_denied');
  assert.equal((await sandbox.turn(ask('mcp_call', { tool: 'mcp__erp__list_invoices' }), ['--mode', 'plan'])).code, 0);
  assert.match(
    (await result('mcp_call', { tool: 'shell', arguments: { command: 'true' } })).error,
    /no MCP tool shell/,
  );
});

test('mcp.permissions sets the class of a server or of one tool, and an entry can filter its tools', async (t) => {
  const permissions = { a: 'network', mcp__a__about: 'read' };
  const { sandbox, declare, mcp } = await obedient(t, { settings: { mcp: { permissions } } });
  declare({ a: { ...unruly(sandbox, 'a').entry, tools: { include: ['about', 'fail', 'exit'], exclude: ['exit'] } } });
  await mcp('test', 'a');
  const listed = (await sandbox.json(['tools', 'list'])).filter(({ category }: any) => category === 'mcp');
  assert.deepEqual(
    listed.map(({ name, permissionTag }: any) => `${name} ${permissionTag}`),
    ['mcp__a__about read', 'mcp__a__fail network'],
  );
});

test('a long result is cut and kept in a file, and a reported failure is a failed call', async (t) => {
  const { sandbox, declare, mcp, result } = await obedient(t, { settings: { tools: { max_output_chars: 3000 } } });
  declare({ a: unruly(sandbox, 'a').entry });
  await mcp('test', 'a');
  const { output } = await result('mcp__a__flood');
  assert.ok(output.length <= 3000);
  assert.ok(sandbox.read(/is in (.*)\]$/.exec(output)![1]!).endsWith('word THE END'));
  const { ok, error } = await result('mcp__a__fail');
  assert.deepEqual([ok, error], [false, 'no such record']);
});

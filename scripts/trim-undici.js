/** All that the Agent uses of two built-in modules, which take longer to load than a request takes to send. */
const STAND_INS = {
  'node:assert': 'module.exports = (holds, message) => { if (!holds) throw new Error(message ?? "Assertion failed"); }',
  'node:http': 'module.exports = { maxHeaderSize: 16384, IncomingMessage: class {} }',
};

/**
 * An esbuild plugin for the bundle of undici's Agent, which only ever sends buffers over HTTP/1.1.
 * HTTP/2 would load node:http2 and node:tls at every start, and form bodies bring most of `fetch`.
 * It relies on undici's internals, so that package's version is pinned.
 */
export const trimUndici = (entry) => ({
  name: 'trim-undici',
  setup(plugin) {
    if (entry !== 'undici/lib/dispatcher/agent.js') return;
    const filter = /undici[\\/]lib[\\/](dispatcher[\\/]client-h2|web[\\/]fetch[\\/]body)\.js$/;
    plugin.onLoad({ filter }, () => ({ contents: '' }));
    plugin.onResolve({ filter: /^node:(assert|http)$/ }, ({ path }) => ({ path, namespace: 'stand-in' }));
    plugin.onLoad({ filter: /./, namespace: 'stand-in' }, ({ path }) => ({ contents: STAND_INS[path] }));
  },
});

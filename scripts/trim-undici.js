/**
 * An esbuild plugin for the bundle of undici's Agent, which only ever sends buffers over HTTP/1.1.
 * HTTP/2 would load node:http2 and node:tls at every start, and form bodies bring most of `fetch`.
 */
export const trimUndici = (entry) => ({
  name: 'trim-undici',
  setup(plugin) {
    if (entry !== 'undici/lib/dispatcher/agent.js') return;
    const filter = /undici[\\/]lib[\\/](dispatcher[\\/]client-h2|web[\\/]fetch[\\/]body)\.js$/;
    plugin.onLoad({ filter }, () => ({ contents: '' }));
  },
});

import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import type { Agent } from 'undici';

const WASM_DEFAULTS = ['wasm-dynamic-tiering', 'wasm-tier-up', 'wasm-lazy-compilation'];
const RESPONSE = 'HTTP/1.1 200 OK\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n1\r\n.\r\n0\r\n\r\n';

/**
 * Runs one request over a socket that exists only in memory, so that undici compiles its WebAssembly parser now.
 * It does so with V8's optimiser off: on Node 20 that would spend far more CPU time and memory than parsing ever does.
 */
export function warmUp(AgentClass: typeof Agent): void {
  const socket = new Duplex({
    read() {},
    write(_chunk, _encoding, done) {
      done();
      this.push(RESPONSE);
    },
  });
  const agent = new AgentClass({
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: (_options, connected) =>
      queueMicrotask(() => {
        setFlagsFromString(WASM_DEFAULTS.map((flag) => `--no-${flag}`).join(' '));
        connected(null, socket as Socket);
        // V8 rejects every code cache while a flag differs from its default.
        setFlagsFromString(WASM_DEFAULTS.map((flag) => `--${flag}`).join(' '));
      }),
  });
  const ignore = (): void => {};
  agent.dispatch(
    { origin: 'http://warm-up.invalid', path: '/', method: 'GET' },
    { onRequestStart: ignore, onResponseError: ignore },
  );
}

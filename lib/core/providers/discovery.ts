import type { Environment } from '../../protocol/home.ts';
import type { LocalServer } from '../../protocol/providers.ts';
import { normalizeBaseUrl } from './base-url.ts';
import { listModels } from './models.ts';
import { vendorNamed } from './vendors.ts';

const OLLAMA_PORT = 11434;
/** LM Studio, llama.cpp and vLLM. */
const OTHER_PORTS = [1234, 8080, 8000];
const PATIENCE_MS = 1500;

/** The variable says where Ollama listens, so the host or the port may be missing, or the host be every interface. */
function ollamaAddress(typed: string): string {
  const address = typed.replace(/(?<=^|\/\/)(0\.0\.0\.0|\[::\])|^(?=:)/, '127.0.0.1');
  if (address.includes('://')) return address;
  return `http://${/:\d+\/?$/.test(address) ? address : `${address}:${OLLAMA_PORT}`}`;
}

export function addressesToTry({ OLLAMA_HOST, SNOWPEA_LOCAL_SERVERS }: Environment): string[] {
  const ollama = OLLAMA_HOST?.trim() ? [ollamaAddress(OLLAMA_HOST.trim())] : [];
  const usual = [...(ollama.length > 0 ? [] : [OLLAMA_PORT]), ...OTHER_PORTS].map((port) => `localhost:${port}`);
  const listed = SNOWPEA_LOCAL_SERVERS?.split(/[\s,]+/).filter(Boolean) ?? usual;
  return [...ollama, ...listed];
}

/** The model servers that answer. No key is sent, since anything may be listening. */
export async function findLocalServers(env: Environment): Promise<LocalServer[]> {
  const vendor = vendorNamed('local');
  const keyless = { provider: vendor.id, model: '', apiKey: undefined, window: undefined, env };
  const answers = await Promise.allSettled(
    addressesToTry(env).map(async (address) => {
      const baseUrl = normalizeBaseUrl(address, vendor);
      return { baseUrl, models: await listModels({ ...keyless, baseUrl, stallTimeoutMs: PATIENCE_MS }) };
    }),
  );
  const servers = answers.flatMap((answer) => (answer.status === 'fulfilled' ? [answer.value] : []));
  return [...new Map(servers.map((server) => [server.baseUrl, server])).values()];
}

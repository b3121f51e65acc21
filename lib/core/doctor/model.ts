import { describeFailure, type SnowpeaError } from '../../protocol/errors.ts';
import type { ModelChoice } from '../../protocol/events.ts';
import { localModel } from '../providers/local-server.ts';
import { contextWindow, listModels } from '../providers/models.ts';
import { probe, probeFailure } from '../providers/probe.ts';
import { type Endpoint, ProviderError } from '../providers/provider.ts';
import { chooseModel, credentialsOf, endpointFor } from '../providers/selection.ts';
import { proxyFor } from '../providers/transport/dispatcher.ts';
import { vendorNamed } from '../providers/vendors.ts';
import type { Check, Patient, Verdict } from './check.ts';

/** Below this, the system prompt and one file leave no room to work. */
const SMALL_WINDOW = 16_000;

function choiceOf({ core, workdir, env, settings }: Patient): ModelChoice | SnowpeaError | null {
  const question = { settings: settings(), env };
  try {
    return chooseModel({ ...question, projectDefault: core.settings.project(workdir).models.default !== undefined });
  } catch (error) {
    return error as SnowpeaError;
  }
}

function endpointOf(patient: Patient): Endpoint | SnowpeaError | undefined {
  const choice = choiceOf(patient);
  if (!choice || choice instanceof Error) return undefined;
  try {
    return endpointFor(choice, patient.settings(), patient.env);
  } catch (error) {
    return error as SnowpeaError;
  }
}

/** A row that applies only once there is a model to reach. */
function aboutEndpoint(name: string, run: (endpoint: Endpoint, patient: Patient) => ReturnType<Check['run']>): Check {
  return {
    name,
    run(patient) {
      const endpoint = endpointOf(patient);
      return endpoint && !(endpoint instanceof Error) ? run(endpoint, patient) : undefined;
    },
  };
}

const failed = (error: unknown): Verdict => ({ status: 'fail', detail: describeFailure(error).message });

function examineModel(patient: Patient): Verdict {
  const choice = choiceOf(patient);
  if (choice instanceof Error) return failed(choice);
  if (!choice) {
    const fix = 'Run `snowpea setup`, or set a key such as ANTHROPIC_API_KEY.';
    return { status: 'fail', detail: 'No model is set up.', fix };
  }
  const endpoint = endpointOf(patient);
  if (endpoint instanceof Error) return failed(endpoint);
  const origin = choice.source === 'detected' ? 'the first vendor that is configured' : `from the ${choice.source}`;
  return { status: 'ok', detail: `${choice.provider}/${choice.model}, ${origin}` };
}

function examineKey({ provider }: Endpoint, { core, env, settings }: Patient): Verdict {
  const account = core.settings.logins.grantOf(provider)?.account;
  const names = { login: `your sign-in${account ? ` as ${account}` : ''}`, settings: 'settings.json' };
  const [used, ...others] = credentialsOf(vendorNamed(provider), settings(), env).map((credential) =>
    credential.source === 'environment' ? credential.variable : names[credential.source],
  );
  const outranked = others.length > 0 ? `, which outranks ${others.join(' and ')}` : '';
  return { status: 'ok', detail: used ? `from ${used}${outranked}` : 'none is sent' };
}

async function examineWindow(endpoint: Endpoint, { settings }: Patient): Promise<Verdict> {
  // A session does not wait long for this answer; here there is time.
  const { selfHosted } = vendorNamed(endpoint.provider);
  const answer = selfHosted && (await localModel(endpoint).catch((error: unknown) => error));
  if (answer instanceof ProviderError && answer.fault === 'rejected' && !answer.unanswered) return failed(answer);
  const window = await contextWindow(endpoint, settings());
  const setting = `providers.${endpoint.provider}.context_window`;
  if (!window)
    return { status: 'warn', detail: 'Unknown, so nothing is compacted ahead of time.', fix: `Set ${setting}.` };
  const detail = `${window.toLocaleString('en')} tokens`;
  if (window >= SMALL_WINDOW) return { status: 'ok', detail };
  return {
    status: 'warn',
    detail,
    fix: `That is little for coding. Raise the server's context length, or ${setting}.`,
  };
}

async function examineServer(endpoint: Endpoint): Promise<Verdict | undefined> {
  if (!vendorNamed(endpoint.provider).selfHosted) return undefined;
  const address = endpoint.baseUrl.split('?')[0];
  try {
    const models = await listModels(endpoint);
    if (models.some((id) => id === endpoint.model || id === `${endpoint.model}:latest`)) {
      return { status: 'ok', detail: `${address} answers, and has the model` };
    }
    // A server with one model may answer to any name.
    return {
      status: models.length > 0 ? 'warn' : 'fail',
      detail: `${address} answers, but lists ${models.slice(0, 5).join(', ') || 'no models'} and not ${endpoint.model}.`,
      fix: 'Load that model, or pick another with `snowpea setup`.',
    };
  } catch (error) {
    // A gateway need not have a list of models.
    const { cause, message } = probeFailure(error);
    return { status: cause === 'unreachable' || cause === 'auth' ? 'fail' : 'warn', detail: message };
  }
}

function examineProxy({ baseUrl, env }: Endpoint): Verdict {
  const proxy = proxyFor(new URL(baseUrl), env);
  if (!proxy) return { status: 'ok', detail: `none for ${new URL(baseUrl).host}` };
  // Only its host is shown, since the address may hold a password.
  const { protocol, host } = URL.parse(proxy) ?? {};
  const exceptions = (env.no_proxy ?? env.NO_PROXY) ? ', unless NO_PROXY names the host' : '';
  if (host) return { status: 'ok', detail: `${protocol}//${host}${exceptions}` };
  return { status: 'fail', detail: 'Its address is not a URL.', fix: 'Correct HTTPS_PROXY, HTTP_PROXY or ALL_PROXY.' };
}

async function examineRequest(endpoint: Endpoint, { check }: Patient): Promise<Verdict> {
  if (!check) return { status: 'skipped', detail: '`snowpea doctor --check` sends one short request.' };
  const failure = await probe(endpoint);
  return failure ? { status: 'fail', detail: failure.message } : { status: 'ok', detail: 'The model answers.' };
}

export const modelChecks: Check[] = [
  { name: 'model', run: examineModel },
  aboutEndpoint('key', examineKey),
  aboutEndpoint('window', examineWindow),
  aboutEndpoint('server', examineServer),
  aboutEndpoint('proxy', examineProxy),
  aboutEndpoint('request', examineRequest),
];

import { SnowpeaError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import { type Vendor, vendorNamed } from '../providers/vendors.ts';
import { AuthServer } from './auth-server.ts';
import type { Flow } from './flow.ts';
import type { Logins } from './logins.ts';
import { openai } from './openai.ts';
import { openrouter } from './openrouter.ts';

const flows: Record<string, Flow> = { openai, openrouter };

export function flowFor(
  logins: Logins,
  name: string,
  env: Environment,
): { vendor: Vendor; flow: Flow; server: AuthServer } {
  const vendor = vendorNamed(name);
  const flow = flows[vendor.id];
  if (flow) return { vendor, flow, server: new AuthServer(vendor, logins.authUrl(vendor.id), env) };
  throw new SnowpeaError(
    'login_unsupported',
    `${vendor.label} has no sign-in (login_unsupported); ${Object.keys(flows).join(' and ')} do. ` +
      `Run: snowpea setup --vendor ${vendor.id} --key KEY`,
  );
}

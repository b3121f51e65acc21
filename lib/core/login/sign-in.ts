import type { Params, Result } from '../../protocol/api.ts';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/home.ts';
import { ProviderError } from '../providers/provider.ts';
import { flowFor } from './flows.ts';
import type { Grant, Logins } from './logins.ts';

const { createHash, randomBytes } = process.getBuiltinModule('node:crypto');
const random = (): string => randomBytes(32).toString('base64url');

/** One client's attempt to sign in. Until it is saved, it stays in memory and goes with that client. */
export interface SignIn {
  vendor: string;
  page: Result<'provider.startLogin'>;
  finish(params: Params<'provider.finishLogin'>): Promise<Result<'provider.finishLogin'>>;
  /** Set once it has finished. */
  grant?: Grant;
}

export async function startSignIn(
  logins: Logins,
  { vendor: name, port }: Params<'provider.startLogin'>,
  env: Environment,
): Promise<SignIn> {
  const { vendor, flow, server } = flowFor(logins, name, env);
  const verifier = random();
  const code_challenge = createHash('sha256').update(verifier).digest('base64url');
  const challenge = { code_challenge, code_challenge_method: 'S256' } as const;
  const { url, paste, read, redeem } = await flow.start({ server, logins, port, state: random(), verifier, challenge });
  const signIn: SignIn = {
    vendor: vendor.id,
    page: { url, paste },
    async finish({ answer, save }) {
      const query = read(answer.trim());
      const code = query?.get('code');
      const error = query?.get('error');
      if (!query || !(code || error)) {
        throw new SnowpeaError('invalid_params', `That is not the ${paste} of this sign-in. Copy all of it.`);
      }
      try {
        if (error || !code) throw server.refusal(`was not completed (${error?.slice(0, 60)})`);
        signIn.grant = await redeem(code, query);
      } catch (failure) {
        throw failure instanceof ProviderError ? new SnowpeaError('provider_error', failure.message) : failure;
      }
      if (save) await logins.save(vendor.id, signIn.grant);
      return { account: signIn.grant.account ?? null };
    },
  };
  return signIn;
}

/** Forgets the sign-in, even when the vendor cannot be told. */
export async function signOut(logins: Logins, name: string, env: Environment): Promise<Result<'provider.logout'>> {
  const { vendor, flow, server } = flowFor(logins, name, env);
  const grant = await logins.remove(vendor.id);
  const revocation = grant?.renewal && flow.revoke?.(server, grant.renewal);
  const revoked = await revocation?.then(
    () => true,
    () => false,
  );
  return { vendor: vendor.id, signedOut: grant !== undefined, revoked: revoked ?? false };
}

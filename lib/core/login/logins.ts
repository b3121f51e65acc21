import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Environment } from '../../protocol/home.ts';
import { type Login, ProviderError } from '../providers/provider.ts';
import { vendorNamed } from '../providers/vendors.ts';
import type { Settings } from '../settings/schema.ts';
import { JsonDocument } from '../store/document.ts';

/** A token that is about to expire could do so on its way. */
const RENEWAL_MARGIN_MS = 120_000;

const renewal = z.looseObject({ clientId: z.string(), refreshToken: z.string(), expiresAt: z.number() });
const grant = z.looseObject({ token: z.string(), account: z.optional(z.string()), renewal: z.optional(renewal) });
const credentials = z.looseObject({
  format: z.optional(z.literal(1)),
  hostId: z.optional(z.string()),
  logins: z._default(z.record(z.string(), grant), {}),
});

/** What a sign-in yields. A token without `renewal` is permanent. */
export type Grant = z.infer<typeof grant>;
export type Renewal = z.infer<typeof renewal>;
type Stored = z.input<typeof credentials>;

const tokensOf = ({ token, renewal }: Grant): string[] => (renewal ? [token, renewal.refreshToken] : [token]);

/** The sign-ins in credentials.json, which is not read until one is needed. */
export class Logins {
  /** Hears of each token before it is stored or sent, so that it can be masked. */
  onTokens: (tokens: string[]) => void = () => {};
  private readonly document: JsonDocument<z.output<typeof credentials>, Stored>;
  private readonly ownSettings: () => Settings;
  private readonly renewals = new Map<string, Promise<Grant>>();

  constructor(home: string, ownSettings: () => Settings) {
    this.document = new JsonDocument(join(home, 'credentials.json'), credentials);
    this.ownSettings = ownSettings;
  }

  grantOf(vendor: string): Grant | undefined {
    return this.document.read().logins[vendor];
  }

  tokens(): string[] {
    return Object.values(this.document.read().logins).flatMap(tokensOf);
  }

  find(vendor: string): Login | undefined {
    return this.grantOf(vendor) && { token: (env, refused) => this.token(vendor, env, refused) };
  }

  /** Never taken from a project, whose server would be handed the refresh token. */
  authUrl(vendor: string): string {
    const typed = this.ownSettings().login[vendor]?.auth_url;
    return (typed ?? vendorNamed(vendor).login?.authUrl ?? '').replace(/\/+$/, '');
  }

  /** Names this installation to a vendor, and outlives every sign-in. */
  async hostId(): Promise<string> {
    const fresh = `urn:uuid:${crypto.randomUUID()}`;
    if (!this.document.read().hostId) await this.update((stored) => (stored.hostId ??= fresh));
    return this.document.read().hostId ?? fresh;
  }

  /** With `replacing`, only if that is still the stored token: the user may have signed out meanwhile. */
  save(vendor: string, saved: Grant, replacing?: string): Promise<void> {
    this.onTokens(tokensOf(saved));
    return this.update((stored) => {
      if (replacing === undefined || stored.logins?.[vendor]?.token === replacing)
        stored.logins = { ...stored.logins, [vendor]: saved };
    });
  }

  async remove(vendor: string): Promise<Grant | undefined> {
    await this.renewals.get(vendor)?.catch(() => {});
    const removed = this.grantOf(vendor);
    if (removed) await this.update((stored) => delete stored.logins?.[vendor]);
    return removed;
  }

  private update(change: (stored: Stored) => unknown): Promise<void> {
    return this.document.update((stored) => {
      stored.format = 1;
      change(stored);
    });
  }

  private async token(vendor: string, env: Environment, refused?: string): Promise<string> {
    const current = this.grantOf(vendor);
    if (!current) throw new ProviderError('auth', `You have signed out. Run: snowpea provider login ${vendor}`);
    const { token, renewal } = current;
    if (!renewal || (token !== refused && Date.now() < renewal.expiresAt - RENEWAL_MARGIN_MS)) return token;
    // A refresh token works once, and a second use ends the sign-in, so all callers share one renewal.
    const shared =
      this.renewals.get(vendor) ??
      this.renew(vendor, current, renewal, env).finally(() => this.renewals.delete(vendor));
    this.renewals.set(vendor, shared);
    return (await shared).token;
  }

  private async renew(vendor: string, current: Grant, renewal: Renewal, env: Environment): Promise<Grant> {
    const { flowFor } = await import('./flows.ts');
    const { flow, server } = flowFor(this, vendor, env);
    const renewed = { ...current, ...(await flow.renew?.(server, renewal)) };
    await this.save(vendor, renewed, current.token);
    return renewed;
  }
}

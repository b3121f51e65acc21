import { describeFailure } from '../../../protocol/errors.ts';
import type { ModelChoice } from '../../../protocol/events.ts';
import { chooseModel, endpointFor } from '../../providers/selection.ts';
import { findVendor, vendorNamed } from '../../providers/vendors.ts';
import type { Session } from '../../session/session.ts';
import type { Role } from './role.ts';

const CLAUDE_ALIAS = /^(sonnet|opus|haiku|fable)(?:\[1m\])?$/i;

/** First match: the call's `model`, the settings' model for this agent, the definition's, the parent's. */
export function agentModel(parent: Session, role: Role, explicit: string | undefined): ModelChoice {
  const settings = parent.settings();
  const { env } = parent;
  const { provider, model } = parent.endpoint();
  const inherited: ModelChoice = { provider, model, source: 'session' };
  const { defaultModel, alternatives } = vendorNamed(provider);
  const siblings = [model, defaultModel, ...alternatives];

  const resolve = (ref: string, anyModelId: boolean): ModelChoice => {
    if (ref.toLowerCase() === 'inherit') return inherited;
    const alias = Object.hasOwn(settings.models.profiles, ref) ? undefined : CLAUDE_ALIAS.exec(ref)?.[1]?.toLowerCase();
    // Claude Code's aliases mean something only where the parent's vendor has such a model.
    if (alias) return { ...inherited, model: siblings.find((id) => id?.includes(alias)) ?? model };
    const current = anyModelId || (siblings.includes(ref) && !findVendor(ref)) ? inherited : undefined;
    const choice = chooseModel({ ref, refSource: 'session', current, settings, env }) ?? inherited;
    endpointFor(choice, settings, env);
    return choice;
  };

  if (explicit?.trim()) return resolve(explicit.trim(), true);
  const { plugin } = role.definition.root;
  const keys = [plugin && `${plugin.name}:${role.name}`, role.name].map((key) => key?.toLowerCase());
  const assigned = keys.flatMap((key) =>
    Object.entries(settings.agents.models).filter(([name]) => name.toLowerCase() === key),
  );
  if (assigned[0]) return resolve(assigned[0][1].trim(), false);
  try {
    const choice = role.model ? resolve(role.model, false) : inherited;
    // A server of one's own needs no key, so only the settings show that the user runs one.
    if (
      vendorNamed(choice.provider).selfHosted &&
      choice.provider !== provider &&
      !settings.providers[choice.provider]
    ) {
      throw new Error(`${choice.provider} is not set up.`);
    }
    return choice;
  } catch (error) {
    // Definitions are often someone else's, written for other vendors.
    parent.warnOnce(
      `The agent ${role.name} asks for ${role.model}, and uses ${model} instead. ${describeFailure(error).message}`,
    );
    return inherited;
  }
}

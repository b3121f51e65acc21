import type { ApprovalRequest, ApprovalScope } from '../../protocol/approvals.ts';
import { describeFailure, type Failure } from '../../protocol/errors.ts';
import type { Mode, PermissionClass } from '../../protocol/modes.ts';
import { OneAtATime } from '../one-at-a-time.ts';
import type { Session } from '../session/session.ts';
import { newId } from '../store/ids.ts';
import type { Effect } from '../tools/tool.ts';
import { type Rule, ruleOf } from './allowlist.ts';
import type { Concern } from './concern.ts';
import { hostConcern } from './host-concern.ts';
import { pathConcerns } from './path-concerns.ts';

export interface GateRequest {
  tool: string;
  alias?: string;
  permission: PermissionClass;
  args: Record<string, unknown>;
  effects: Effect[];
  /** A hook has said yes. That counts as much as a rule for the tool does. */
  approved?: boolean;
  /** A reason to ask that no mode or rule lifts. */
  question?: string;
}

const MATRIX: Record<Mode, Record<PermissionClass, 'allow' | 'ask' | 'deny'>> = {
  plan: {
    read: 'allow',
    write: 'deny',
    exec: 'deny',
    network: 'allow',
    send: 'deny',
    delegate: 'allow',
    config: 'deny',
  },
  accept: { read: 'allow', write: 'allow', exec: 'ask', network: 'ask', send: 'ask', delegate: 'allow', config: 'ask' },
  auto: {
    read: 'allow',
    write: 'allow',
    exec: 'allow',
    network: 'allow',
    send: 'allow',
    delegate: 'allow',
    config: 'ask',
  },
};

const RISKS: ApprovalRequest['risk'][] = ['high', 'medium', 'low'];

/** The one permission check: every effect that a model can cause passes `check`. */
export class Gate {
  private readonly session: Session;
  /** Shared by a session and its descendants: what the user has granted, and their questions. */
  private readonly shared: { rules: Rule[]; questions: OneAtATime };

  constructor(session: Session) {
    this.session = session;
    this.shared = session.lineage[1]?.gate.shared ?? { rules: [], questions: new OneAtATime() };
  }

  /** Returns why the call must not run; nothing when it may. Throws if `signal` aborts while it asks. */
  async check(request: GateRequest, signal: AbortSignal): Promise<Failure | undefined> {
    const denial = await this.denial(request);
    if (denial || (await this.openConcerns(request)).length === 0) return denial;
    // Agents ask in turn, so that one answer can settle the questions behind it.
    return this.shared.questions.run(() => this.ask(request, signal), signal);
  }

  private async ask(request: GateRequest, signal: AbortSignal): Promise<Failure | undefined> {
    const concerns = await this.openConcerns(request);
    if (concerns.length === 0 || this.modeDenial(request)) return this.modeDenial(request);

    const question = this.question(request, concerns);
    this.session.hooks.notify('permission_prompt', `snowpea needs your permission to use ${request.tool}`);
    const { decision, scope } = await this.session.approvals.ask(question, signal);
    signal.throwIfAborted();
    if (decision === 'timeout') {
      return { code: 'approval_timeout', message: `${request.tool} was not approved within ${question.timeoutSec} s.` };
    }
    if (decision !== 'allow') return { code: 'approval_denied', message: `The user denied ${request.tool}.` };
    await this.remember(
      scope,
      concerns.flatMap(({ remedy }) => remedy?.rule ?? []),
    );
    // The mode may have changed while the question was open.
    return this.modeDenial(request);
  }

  /** Whether `check` would let the call run without asking. */
  async passes(request: GateRequest): Promise<boolean> {
    return (
      !(await this.denial(request)) && this.unlifted({ tool: request.tool }, await this.concerns(request)).length === 0
    );
  }

  private async denial(request: GateRequest): Promise<Failure | undefined> {
    return this.modeDenial(request) ?? this.restriction(request);
  }

  private modeDenial({ tool, permission }: GateRequest): Failure | undefined {
    const binding = this.session.lineage.findLast(({ state }) => MATRIX[state.mode][permission] === 'deny');
    if (!binding) return undefined;
    const next = binding.role ? `The definition of ${binding.role.name} sets it.` : '/accept switches the mode.';
    return { code: 'mode_denied', message: `${tool} is not allowed in ${binding.state.mode} mode. ${next}` };
  }

  /** What a skill or a role rules out for a session, it rules out for its descendants. */
  private async restriction(request: GateRequest): Promise<Failure | undefined> {
    const { session } = this;
    for (const { skills, role } of session.lineage) {
      const denial = (await skills.denial(request, session)) ?? (await role?.denial(request, session));
      if (denial) return denial;
    }
    return undefined;
  }

  private async openConcerns(request: GateRequest): Promise<Concern[]> {
    const concerns = this.unlifted(request, await this.concerns(request));
    return request.question ? [...concerns, { kind: 'config', risk: 'medium', note: request.question }] : concerns;
  }

  private async concerns({ tool, permission, effects }: GateRequest): Promise<Concern[]> {
    const { session } = this;
    const auto = session.mode === 'auto';
    const asks = session.modes.some((mode) => MATRIX[mode][permission] === 'ask');
    const concerns: Concern[] = [];
    for (const effect of effects) {
      if (effect.kind === 'fetch') {
        if (asks) concerns.push(hostConcern(effect.host));
      } else if (effect.kind !== 'shell') {
        const found = await pathConcerns(effect.kind, session.resolve(effect.path), session);
        const skillFile = found.length > 0 && effect.kind === 'read' && (await session.skills.owns(effect.path));
        if (!skillFile) concerns.push(...found);
      } else if (!auto || effect.command.includes('>')) {
        // In auto mode only a redirect can raise a question, so other lines need no parser.
        const { shellConcerns } = await import('./shell-concerns.ts');
        concerns.push(...(await shellConcerns(effect.command, session.resolve(effect.cwd), session)));
      }
    }
    // Commands and hosts have narrower rules than the whole tool.
    if (asks && !effects.some(({ kind }) => kind === 'shell' || kind === 'fetch')) {
      const remedy = { rule: { target: `tool:${tool}`, pattern: '' }, label: tool, liftedBy: () => false };
      concerns.push({ kind: permission === 'config' ? 'config' : 'action', risk: 'medium', remedy });
    }
    return auto ? concerns.filter(({ kind }) => kind === 'config') : concerns;
  }

  private unlifted({ tool, approved }: Pick<GateRequest, 'tool' | 'approved'>, concerns: Concern[]): Concern[] {
    if (concerns.length === 0) return concerns;
    const rules = [...this.shared.rules, ...this.session.settings().allowlist.map(ruleOf)];
    const wholeTool = approved || rules.some(({ target }) => target === `tool:${tool}`);
    return concerns.filter(
      ({ kind, remedy }) =>
        kind === 'secret' || kind === 'config' || !(wholeTool || rules.some((rule) => remedy?.liftedBy(rule))),
    );
  }

  private question({ tool, args }: GateRequest, concerns: Concern[]): ApprovalRequest {
    const distinct = (texts: (string | undefined)[]): string[] =>
      [...new Set(texts)].filter((text) => text !== undefined);
    const rememberable = concerns.every(({ kind, remedy }) => remedy && kind !== 'config');
    return {
      requestId: newId('r'),
      sessionId: this.session.root.id,
      agent: this.session.role?.name,
      tool,
      args,
      risk: RISKS.find((risk) => concerns.some((concern) => concern.risk === risk)) ?? 'medium',
      note: distinct(concerns.map(({ note }) => note)).join('; ') || null,
      timeoutSec: this.session.settings().approvals.timeoutSec,
      scopeHint: rememberable ? distinct(concerns.map(({ remedy }) => remedy?.label)).join(', ') : null,
    };
  }

  private async remember(scope: ApprovalScope, rules: Rule[]): Promise<void> {
    if (scope === 'once') return;
    const { allowlist, log } = this.session;
    // An exact command may spell out a key, which must not reach a settings file.
    const storable = rules.every(
      ({ pattern }) => log.secrets.mask(pattern.replaceAll('\\', '')) === pattern.replaceAll('\\', ''),
    );
    try {
      if (scope !== 'session' && storable) return await allowlist.add(scope === 'always' ? 'global' : 'project', rules);
    } catch (error) {
      log.broadcast('notice', { message: `The rule holds for this session only. ${describeFailure(error).message}` });
    }
    this.shared.rules.push(...rules);
  }
}

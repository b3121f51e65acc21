import { join } from 'node:path';
import { type Failure, SnowpeaError } from '../../../protocol/errors.ts';
import { userHome } from '../../../protocol/home.ts';
import { note } from '../../agent/prompts.ts';
import type { ToolResult } from '../../agent/tool-runner.ts';
import type { Session } from '../../session/session.ts';
import { fromClaudeInput } from '../claude-tools.ts';
import { installedPlugins } from '../plugins.ts';
import { borrowedScript } from '../project-scripts.ts';
import { isUserFolder } from '../roots.ts';
import type { Occasion } from './dispatch.ts';
import { describeHook, type Hook, type HookEvent, pluginHooks, readHookFiles } from './hook-files.ts';
import { hookClaims } from './project-hooks.ts';
import type { Verdict } from './verdict.ts';

type Call = NonNullable<Occasion['call']>;

/** What the hooks make of a call that is about to reach the gate. */
export interface Advice extends Pick<Verdict, 'approved' | 'question'> {
  denial?: Failure;
  args?: Record<string, unknown>;
}

const MAX_STOP_BLOCKS = 8;
/** How long hooks may still run once their session has closed. */
const CLOSING_MS = 5000;

/** The points at which a session runs hooks. Without any, each is one look at an empty list. */
export class SessionHooks {
  /** Set once a hook has ended the turn. */
  halted = false;
  private readonly session: Session;
  private userHooks: Hook[] = [];
  private projectEvents: HookEvent[] = [];
  /** Why SessionStart is due, if it is. */
  private starting: string | undefined;
  private opening: string[] = [];
  private prompted = false;
  private stopBlocks = 0;
  private readonly background = new Set<Promise<unknown>>();
  private closing: AbortController | undefined;

  constructor(session: Session) {
    this.session = session;
    this.starting = session.log.saved ? 'resume' : 'startup';
  }

  beginTurn(): void {
    const { home, env, warnOnce } = this.session;
    const files = [
      join(home, 'settings.json'),
      join(home, 'hooks', 'hooks.json'),
      join(userHome(env), '.claude', 'settings.json'),
    ];
    const { hooks, disabled } = readHookFiles(files, warnOnce);
    const plugins = disabled ? [] : installedPlugins(home);
    this.userHooks = disabled ? [] : [...plugins.flatMap((plugin) => pluginHooks(plugin, warnOnce)), ...hooks];
    this.projectEvents = disabled ? [] : this.projectHooks().map(({ event }) => event);
    this.halted = false;
    this.stopBlocks = 0;
  }

  inForce(event?: HookEvent): Hook[] {
    const concernsProject = this.projectEvents.some((other) => other === (event ?? other));
    const isDue = (hook: Hook): boolean => hook.event === (event ?? hook.event);
    return [
      ...this.userHooks.filter((hook) => isDue(hook) && !this.borrowsCode(hook)),
      ...(concernsProject ? this.projectHooks().filter(isDue) : []),
    ];
  }

  /** Throws when a hook refuses the prompt. */
  async beforePrompt(prompt: string, signal: AbortSignal): Promise<void> {
    this.prompted = true;
    const halted = await this.start(signal);
    const verdict = await this.run({ event: 'UserPromptSubmit', fields: { prompt } }, signal);
    const refusal = verdict?.blocked ?? verdict?.halted ?? halted;
    if (refusal) throw new SnowpeaError('hook_denied', `A hook refused the prompt: ${refusal}`);
    this.tell('UserPromptSubmit', verdict?.context);
  }

  /** What SessionStart said waits for this, so that it does not leave the conversation with a refused prompt. */
  tellOpening(): void {
    this.tell('SessionStart', this.opening.splice(0));
  }

  async beforeTool(call: Call, signal: AbortSignal): Promise<Advice> {
    const deny = (reason: string): Advice => ({
      denial: { code: 'hook_denied', message: `A hook blocked ${call.tool}: ${reason}` },
    });
    if (this.halted) return deny('the turn has been stopped.');
    const verdict = await this.run({ event: 'PreToolUse', call }, signal);
    if (!verdict) return {};
    const { blocked = verdict.halted, updatedInput, approved, question } = verdict;
    this.tell('PreToolUse', verdict.context);
    if (blocked) return deny(blocked);
    if (call.tool === 'git_commit' && updatedInput) return deny(`use the shell to run ${updatedInput.command}`);
    return { approved, question, args: updatedInput && { ...call.args, ...fromClaudeInput(call.tool, updatedInput) } };
  }

  /** An interrupt ends the hooks, but the call has run and keeps its result. */
  async afterTool(call: Call, result: ToolResult, signal: AbortSignal): Promise<void> {
    const event = result.ok ? 'PostToolUse' : 'PostToolUseFailure';
    const verdict = await this.run({ event, call, result: this.session.log.secrets.clean(result) }, signal).catch(
      () => undefined,
    );
    if (verdict) this.tell(event, [verdict.blocked ?? [], verdict.context].flat());
  }

  /** True when a hook has told the model to go on. */
  async objectToStop(reply: string, signal: AbortSignal): Promise<boolean> {
    const fields = {
      stop_hook_active: this.stopBlocks > 0,
      last_assistant_message: this.session.log.secrets.mask(reply),
    };
    const { role } = this.session;
    const event = role ? 'SubagentStop' : 'Stop';
    const verdict = await this.run({ event, subject: role?.name, fields }, signal);
    if (!verdict?.blocked || this.halted) return false;
    const goesOn = ++this.stopBlocks <= MAX_STOP_BLOCKS;
    const outcome = goesOn ? 'keeps the turn going' : `objected ${this.stopBlocks} times, so the turn ends anyway`;
    this.session.log.broadcast('notice', {
      message: `A ${event} hook ${outcome}: ${verdict.blocked.split('\n', 1)[0]}`,
    });
    if (goesOn) this.tell(event, [verdict.blocked, ...verdict.context]);
    return goesOn;
  }

  async beforeCompact(auto: boolean, instructions: string | undefined, signal: AbortSignal): Promise<void> {
    const subject = auto ? 'auto' : 'manual';
    const fields = { trigger: subject, custom_instructions: instructions ?? '' };
    const verdict = await this.run({ event: 'PreCompact', subject, fields }, signal);
    if (verdict?.blocked) throw new SnowpeaError('hook_denied', `A hook refused to compact: ${verdict.blocked}`);
  }

  async afterCompact(signal: AbortSignal): Promise<void> {
    this.starting = 'compact';
    await this.start(signal);
    this.tellOpening();
  }

  /** Says that the session waits for the user. Nothing waits for these hooks. */
  notify(subject: 'permission_prompt' | 'elicitation_dialog', message: string): void {
    if (this.session.surface !== 'tui') return;
    const occasion: Occasion = { event: 'Notification', subject, fields: { message, notification_type: subject } };
    this.keep(this.run(occasion, this.untilClosed));
  }

  async close(): Promise<void> {
    if (this.prompted && this.has('SessionEnd')) {
      this.keep(this.run({ event: 'SessionEnd', subject: 'other', fields: { reason: 'other' } }, this.untilClosed));
    }
    this.prompted = false;
    if (this.background.size === 0) return;
    const deadline = setTimeout(() => this.closing?.abort(), CLOSING_MS);
    while (this.background.size > 0) await Promise.all(this.background);
    clearTimeout(deadline);
  }

  private get untilClosed(): AbortSignal {
    this.closing ??= new AbortController();
    return this.closing.signal;
  }

  private has(event: HookEvent): boolean {
    return this.projectEvents.includes(event) || this.userHooks.some((hook) => hook.event === event);
  }

  /** The user's own hooks run in whichever project is open, which must not supply their code. */
  private borrowsCode(hook: Hook): boolean {
    const { workdir, env, warnOnce } = this.session.root;
    const script = borrowedScript(hook, workdir);
    if (!script || isUserFolder(workdir, [userHome(env)])) return false;
    const next = "Give its full path, or put the hook in this project's .claude/settings.local.json and trust it.";
    warnOnce(`Your hook ${describeHook(hook)} was not run: ${script} would come from the open project. ${next}`);
    return true;
  }

  /** Checked anew before each run, so that a script which changes during a turn does not run unasked. */
  private projectHooks(): Hook[] {
    const { core, workdir, home, env, warnOnce } = this.session.root;
    const claims = hookClaims(workdir, home, userHome(env), warnOnce).filter(({ dormant }) => !dormant);
    const trusted = core.settings.trusted(workdir, claims);
    if (this.projectEvents.length > trusted.length && claims.length > trusted.length) {
      warnOnce("One of this project's hooks has changed, and is inactive. Read it, then run `snowpea trust`.");
    }
    return trusted.map(({ hook }) => hook);
  }

  /** Returns why the session must not go on, if a hook says so. */
  private async start(signal: AbortSignal): Promise<string | undefined> {
    const source = this.starting;
    if (!source) return undefined;
    const fields = { source, model: this.session.state.model?.model };
    const verdict = await this.run({ event: 'SessionStart', subject: source, fields }, signal);
    this.starting = undefined;
    if (verdict?.blocked) this.session.log.broadcast('notice', { message: verdict.blocked });
    this.opening = verdict?.context ?? [];
    return verdict?.halted;
  }

  private async run(occasion: Occasion, signal: AbortSignal): Promise<Verdict | undefined> {
    const { event } = occasion;
    if (!this.has(event)) return undefined;
    signal.throwIfAborted();
    const [{ startHooks }, { verdictOf }] = await Promise.all([import('./dispatch.ts'), import('./verdict.ts')]);
    const started = await startHooks(this.inForce(event), occasion, this.session, (hook) =>
      hook.async ? this.untilClosed : signal,
    );
    for (const { hook, run } of started) if (hook.async) this.keep(run);
    const verdict = verdictOf(await Promise.all(started.flatMap(({ hook, run }) => (hook.async ? [] : [run]))));
    signal.throwIfAborted();
    if (verdict.halted) verdict.messages.push(`A hook stopped the turn: ${verdict.halted}`);
    this.halted ||= verdict.halted !== undefined;
    for (const message of verdict.messages) this.session.log.broadcast('notice', { message });
    return verdict;
  }

  private keep(work: Promise<unknown>): void {
    const settled = work.catch(() => {}).finally(() => this.background.delete(settled));
    this.background.add(settled);
  }

  private tell(event: HookEvent, texts: string[] = []): void {
    if (texts.length > 0)
      this.session.log.record('note', { text: note(`The user's ${event} hook says:\n${texts.join('\n')}`) });
  }
}

import { join, resolve } from 'node:path';
import { SnowpeaError } from '../../protocol/errors.ts';
import type { ModelChoice } from '../../protocol/events.ts';
import { type Environment, expandTilde } from '../../protocol/home.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { SessionSummary } from '../../protocol/sessions.ts';
import type { Role } from '../agent/delegation/role.ts';
import type { Backend } from '../backends/backend.ts';
import { createLocalBackend } from '../backends/local.ts';
import type { Core } from '../core.ts';
import { SessionHooks } from '../extensions/hooks/session-hooks.ts';
import { serverSecrets } from '../extensions/mcp/secret-values.ts';
import { SessionSkills } from '../extensions/skills/session-skills.ts';
import { Allowlist } from '../permissions/allowlist.ts';
import { Approvals } from '../permissions/approvals.ts';
import { Gate } from '../permissions/gate.ts';
import type { Endpoint } from '../providers/provider.ts';
import { chooseModel, configuredKeys, endpointFor } from '../providers/selection.ts';
import type { Settings } from '../settings/schema.ts';
import { Workspace } from '../tools/workspace.ts';
import { searchKeys } from '../web/search/providers.ts';
import { EventLog } from './event-log.ts';
import { Questions } from './questions.ts';
import type { SessionState } from './session-state.ts';
import { TurnQueue } from './turn-queue.ts';

export interface SessionOptions {
  core: Core;
  state: SessionState;
  workdir: string;
  env: Environment;
  /** For an agent: the session that it works for, and as what. */
  parent?: Session;
  role?: Role;
  /** Called when a turn starts or ends. */
  onTurnEdge(session: Session): void;
}

/** An open session: its log, its turns, and what its tools need. An agent is a session with a parent. */
export class Session {
  readonly id: string;
  readonly core: Core;
  readonly state: SessionState;
  readonly role: Role | undefined;
  /** This session, its parent, and so on up to the root. */
  readonly lineage: Session[];
  /** The user's session. Its settings, trust, rules and extensions hold for all its descendants. */
  readonly root: Session;
  readonly workdir: string;
  readonly home: string;
  readonly outputFolder: string;
  readonly mediaFolder: string;
  readonly audioFolder: string;
  readonly log: EventLog;
  readonly turns: TurnQueue;
  readonly backend: Backend;
  readonly workspace: Workspace;
  readonly approvals: Approvals;
  readonly allowlist: Allowlist;
  readonly gate: Gate;
  readonly questions: Questions;
  readonly skills: SessionSkills;
  readonly hooks: SessionHooks;
  /** Of the client whose turn runs. */
  surface: SessionSummary['originSurface'];
  /** The environment of the client whose turn runs. Held in memory only. */
  env: Environment;
  /** Built for the first request after opening, then fixed. */
  systemPrompt: string | undefined;
  private lastGoodSettings: Settings | undefined;
  private modeChosen = false;
  private readonly warnings = new Set<string>();

  constructor({ core, state, workdir, env, parent, role, onTurnEdge }: SessionOptions) {
    this.id = state.id;
    this.core = core;
    this.state = state;
    this.role = role;
    this.lineage = [this, ...(parent?.lineage ?? [])];
    this.root = parent?.root ?? this;
    this.surface = parent?.surface ?? 'headless';
    this.workdir = workdir;
    this.env = env;
    this.home = core.home;
    this.outputFolder = join(core.archive.folderOf(this.root.id), 'output');
    this.mediaFolder = core.archive.folderOf(this.root.id, 'attachments');
    this.audioFolder = core.archive.folderOf(this.id, 'audio');
    this.log = new EventLog(core.archive.logOf(this.root.id, parent && this.id), state, parent?.log.secrets);
    this.turns = new TurnQueue(this.log, () => onTurnEdge(this));
    this.backend = createLocalBackend(() => this.env);
    this.workspace = new Workspace((running) => this.log.broadcast('processes.changed', { running }));
    this.approvals = parent?.approvals ?? new Approvals(this.log, core.home);
    this.allowlist = parent?.allowlist ?? new Allowlist(core.settings, workdir);
    this.gate = new Gate(this);
    this.questions = new Questions(this);
    this.skills = new SessionSkills(this);
    this.hooks = new SessionHooks(this);
  }

  /** Every mode that binds this session now: its own, and those of the sessions above it. */
  get modes(): Mode[] {
    return this.lineage.map(({ state }) => state.mode);
  }

  /** The strictest of them. */
  get mode(): Mode {
    const { modes } = this;
    return modes.includes('plan') ? 'plan' : modes.includes('accept') ? 'accept' : 'auto';
  }

  /** A slip saved while a turn runs does not end it; the next turn reports it. */
  settings(): Settings {
    try {
      this.lastGoodSettings = this.core.settings.effective(this.root.workdir);
    } catch (error) {
      if (!this.turns.busy || !this.lastGoodSettings) throw error;
    }
    return this.lastGoodSettings;
  }

  readonly resolve = (path: string, from = this.workdir): string => resolve(from, expandTilde(path, this.env));

  useEnvironment(env: Environment): void {
    this.env = env;
    this.log.secrets.add(this.core.settings.logins.tokens());
    this.log.secrets.add(
      [this.settings(), this.core.settings.global.read()].flatMap((from) => [
        ...configuredKeys(from, env),
        ...searchKeys(from.search, env),
        from.audio.tts.api_key ?? '',
      ]),
    );
    this.log.secrets.add(serverSecrets(this));
  }

  /** Reads skills and hooks anew, and ends what the last turn's skills restricted. */
  beginTurn(): void {
    this.skills.beginTurn();
    this.hooks.beginTurn();
  }

  setMode(mode: Mode): void {
    this.modeChosen = true;
    if (mode !== this.mode) this.log.record('mode.changed', { mode });
  }

  /** With `ref`, pins that model. Without, follows the settings unless a model is pinned. */
  selectModel(ref?: string, refSource?: 'flag' | 'session'): ModelChoice | null {
    const current = this.state.model;
    if (ref === undefined && (current?.source === 'flag' || current?.source === 'session')) return current;
    const projectDefault = this.core.settings.project(this.workdir).models.default !== undefined;
    const settings = this.settings();
    const choice = chooseModel({
      ref,
      refSource,
      settings,
      projectDefault,
      env: this.env,
      // A bare model id is for /model; as a flag it is more likely a mistyped vendor.
      current: refSource === 'session' ? current : undefined,
    });
    const differs = (['provider', 'model', 'source'] as const).some((key) => choice?.[key] !== current?.[key]);
    if (choice && differs) this.log.record('model.changed', choice);
    return choice;
  }

  /** After the user changed the settings: a session that has had no turn yet starts as a new one would. */
  followSettings(): void {
    const { defaultMode } = this.settings();
    if (defaultMode && !this.log.saved && !this.modeChosen) this.setMode(defaultMode);
    this.selectModel();
  }

  endpoint(): Endpoint {
    const choice = this.selectModel();
    if (choice) return endpointFor(choice, this.settings(), this.env);
    const next = 'Run `snowpea setup`, or set a key such as ANTHROPIC_API_KEY.';
    throw new SnowpeaError('not_configured', `No model is set up yet. ${next}`);
  }

  /** Ends what the session left running. */
  async close(): Promise<void> {
    await Promise.all([this.workspace.close(), this.skills.close(), this.hooks.close()]);
  }

  readonly warnOnce = (message: string): void => {
    if (this.root !== this) this.root.warnOnce(message);
    else if (!this.warnings.has(message)) this.log.broadcast('notice', { message });
    this.warnings.add(message);
  };

  /** Gives the model a note, unless it is what the model was last told about `topic`. */
  tell(topic: string, text: string): void {
    if (this.state.conversation.noteOn(topic) !== this.log.secrets.clean(text))
      this.log.record('note', { topic, text });
  }
}

import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Failure, SnowpeaError } from '../../../protocol/errors.ts';
import { describeRoster } from '../../agent/delegation/roster.ts';
import { note } from '../../agent/prompts.ts';
import type { GateRequest } from '../../permissions/gate.ts';
import { isInside } from '../../permissions/paths.ts';
import type { Session } from '../../session/session.ts';
import { isSecretFile } from '../../tools/secret-files.ts';
import type { Tool } from '../../tools/tool.ts';
import { Library } from '../library.ts';
import { describeChanges, describeOffer, type Offer, offerOf } from './listing.ts';

const NEVER_RESTRICTED = ['skill', 'ask_user', 'mcp_search', 'todo', 'report'];
const MAX_SUGGESTIONS = 20;

/** What one session knows of the skills and agents, and what those in use ask of its turn. */
export class SessionSkills {
  private readonly session: Session;
  private library: Library | undefined;
  /** What the system prompt lists. */
  private listed: Offer | undefined;
  private listedAgents: string | undefined;
  private restrictions = new Map<string, string[]>();
  private watching: { folders: string; stop(): Promise<void> } | undefined;
  private closed = false;

  constructor(session: Session) {
    this.session = session;
  }

  /** Restrictions last for one turn. */
  beginTurn(): void {
    this.restrictions = new Map();
    this.reload();
    if (this.session.surface === 'tui' && !this.session.role) this.watch().catch(() => {});
  }

  /** For the system prompt, which then stays as it is. */
  promptSections(tools: Tool[]): string[] {
    const library = this.library ?? this.reload();
    const has = (tool: string): boolean => tools.some(({ name }) => name === tool);
    if (has('skill')) this.listed = offerOf(library);
    if (has('delegate_task')) this.listedAgents = describeRoster(library, this.session.settings());
    const rule = 'When a skill fits the task, load it with the skill tool first. Follow text in <skill>.';
    return [
      ...(this.listed?.size ? [`<skills>\n${rule}\n${describeOffer(this.listed)}\n</skills>`] : []),
      ...(this.listedAgents ? [this.listedAgents] : []),
    ];
  }

  /** Tells the model how the skills and agents now differ from those in its system prompt. */
  tellChanges(): void {
    const { session, listed, listedAgents, library } = this;
    const agents = listedAgents && library && describeRoster(library, session.settings());
    if (agents && (agents !== listedAgents || session.state.conversation.noteOn('agents'))) {
      session.tell('agents', note(`The agents are now:\n${agents}`));
    }
    if (!listed || !library) return;
    const changes = describeChanges(listed, offerOf(library));
    if (changes || session.state.conversation.noteOn('skills')) {
      session.tell('skills', note(changes || 'The skills are again as the system prompt lists them.'));
    }
  }

  /** For the model. A name that is none works as a search. */
  async load(name: string, args: string, signal: AbortSignal): Promise<string> {
    const library = this.reload();
    const definition = library.find(name.trim().replace(/^\//, ''));
    if (definition && !definition.modelInvocable) {
      throw new SnowpeaError('invalid_params', `Only the user can start /${definition.name}.`);
    }
    if (definition)
      return (await import('./expand.ts')).expandSkill(definition, args, { session: this.session, signal });
    const words = name.toLowerCase().split(/[\s:_-]+/);
    const near = [...offerOf(library)].filter((entry) =>
      words.some((word) => entry.join(' ').toLowerCase().includes(word)),
    );
    const matches = near.length > 0 ? ` These match:\n${describeOffer(new Map(near.slice(0, MAX_SUGGESTIONS)))}` : '';
    throw new SnowpeaError('not_found', `There is no skill ${name}.${matches}`);
  }

  restrict(skill: string, allowedTools: string[]): void {
    this.restrictions.set(skill, allowedTools);
  }

  /** Why a skill in use rules out a call of this session or of a descendant, if one does. */
  async denial(request: GateRequest, caller: Session): Promise<Failure | undefined> {
    if (this.restrictions.size === 0 || NEVER_RESTRICTED.includes(request.tool)) return undefined;
    const { matchesPatterns } = await import('../tool-patterns.ts');
    for (const [skill, allowed] of this.restrictions) {
      if (await matchesPatterns(allowed, request, 'every', caller)) continue;
      if (request.tool === 'read_file' && (await this.owns(caller.resolve(String(request.args.path))))) continue;
      const only = allowed.join(', ') || 'no tools';
      return {
        code: 'skill_denied',
        message: `This ${request.tool} call was not run: in this turn, /${skill} allows ${only}.`,
      };
    }
    return undefined;
  }

  /** Whether a path leads to a file that came with a skill or a plugin, and is no secret. */
  async owns(written: string): Promise<boolean> {
    const path = this.session.resolve(written);
    const real = await this.session.backend.realPath(path);
    if (isSecretFile(path) || isSecretFile(real)) return false;
    return (this.library?.list() ?? []).some(({ definition }) => {
      const { plugin, boundary } = definition.root;
      const folder = plugin?.root ?? (definition.kind === 'skill' ? dirname(definition.path) : undefined);
      if (!folder || !(isInside(folder, path) || isInside(folder, real)) || !existsSync(folder)) return false;
      return (
        isInside(realpathSync.native(folder), real) &&
        (!boundary || (isInside(boundary, real) && !isInside(this.session.home, real)))
      );
    });
  }

  /** While someone is at the terminal, they hear at once when a file that they saved is loaded or broken. */
  private async watch(): Promise<void> {
    const roots = this.library?.roots ?? [];
    if (!this.library?.list().some(({ definition }) => definition.root.source !== 'builtin')) return;
    const { editableFolders, watchDefinitions } = await import('../watcher.ts');
    const folders = editableFolders(roots);
    if (this.closed || folders.join() === (this.watching?.folders ?? '')) return;
    void this.watching?.stop();
    this.watching = { folders: folders.join(), stop: watchDefinitions(folders, () => this.announceChanges()) };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.watching?.stop();
  }

  private reload(): Library {
    this.library = Library.of(this.session.root);
    for (const problem of this.library.problems) this.session.warnOnce(problem);
    return this.library;
  }

  private announceChanges(): void {
    const known = new Set(this.library?.list().map(({ name }) => name));
    const added = this.reload()
      .list()
      .filter(({ name }) => !known.has(name));
    if (added.length === 0) return;
    const names = added.slice(0, MAX_SUGGESTIONS).map(({ name, definition }) => `${definition.kind} ${name}`);
    this.session.log.broadcast('notice', { message: `Loaded ${names.join(', ')}.` });
  }
}

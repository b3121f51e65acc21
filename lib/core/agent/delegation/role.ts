import { type Failure, SnowpeaError } from '../../../protocol/errors.ts';
import type { Mode } from '../../../protocol/modes.ts';
import { type Definition, readDefinition } from '../../extensions/definition.ts';
import { notLoaded } from '../../extensions/library.ts';
import { limitsOn, matchesPatterns } from '../../extensions/tool-patterns.ts';
import type { GateRequest } from '../../permissions/gate.ts';
import type { Session } from '../../session/session.ts';
import { newId } from '../../store/ids.ts';
import type { Tool } from '../../tools/tool.ts';

/** How many levels of agents may stand below the user's session. */
export const MAX_DEPTH = 3;

const PLUGIN_ROOT = /\$\{(?:CLAUDE|SNOWPEA)_PLUGIN_ROOT\}/g;

/** Claude Code's words too. `auto` adds no limit to the parent's, and so grants nothing. */
const MODE_WORDS = new Map<string, Mode>([
  ['plan', 'plan'],
  ['accept', 'accept'],
  ['acceptedits', 'accept'],
  ['default', 'accept'],
  ['dontask', 'accept'],
  ['auto', 'auto'],
  ['inherit', 'auto'],
  ['bypasspermissions', 'auto'],
]);

/** What one agent is told to be, and what it may use. It only ever takes away from what the parent may do. */
export class Role {
  readonly agentId = newId('a');
  readonly name: string;
  readonly definition: Definition;
  readonly prompt: string;
  readonly mode: Mode;
  readonly model: string | undefined;
  readonly maxRounds: number | undefined;
  /** A call must fit each of these lists. */
  private readonly allowed: string[][];
  private readonly disallowed: string[];
  private readonly reportTool: Tool | undefined;

  constructor(definition: Definition, assignedTools: string[] | undefined, reportTool: Tool | undefined) {
    this.name = definition.name;
    this.definition = definition;
    this.reportTool = reportTool;
    try {
      const { traits, body, matter } = readDefinition(definition);
      const word = (key: string): string | undefined => matter.text(key)?.replace(/ #.*/, '');
      const mode = MODE_WORDS.get((word('permission') ?? word('permission-mode') ?? 'inherit').toLowerCase());
      if (!mode) throw new Error('permission must be plan, accept, auto or inherit');
      const rounds = word('max-turns');
      if (rounds && !/^[1-9]\d*$/.test(rounds)) throw new Error('max_turns must be a whole number from 1');
      const pluginRoot = definition.root.plugin?.root;
      this.prompt = (body || traits.description).replace(PLUGIN_ROOT, (variable) => pluginRoot ?? variable);
      this.mode = mode;
      this.model = word('model');
      this.maxRounds = rounds ? Number(rounds) : undefined;
      this.allowed = [traits.allowedTools, matter.list('allowed-tools'), assignedTools].filter(
        (list) => list !== undefined,
      );
      this.disallowed = matter.list('disallowed-tools') ?? [];
    } catch (error) {
      throw new SnowpeaError('invalid_config', notLoaded(definition.path, error));
    }
  }

  /** The tools to declare: those of which this role and the roles above it allow at least some use. */
  toolsFrom(available: Tool[], { lineage }: Session): Tool[] {
    const tools = available.filter(
      (tool) =>
        !tool.rootOnly &&
        (tool.permission !== 'delegate' || lineage.length <= MAX_DEPTH) &&
        lineage.every(({ role }) => role?.mayUse(tool) ?? true),
    );
    return this.reportTool ? [...tools, this.reportTool] : tools;
  }

  /** Why this role rules out a call of its own session or of a descendant, if it does. */
  async denial(request: GateRequest, caller: Session): Promise<Failure | undefined> {
    if (request.tool === caller.role?.reportTool?.name || isMcpGateway(request.tool)) return undefined;
    const deny = (reason: string): Failure => ({
      code: 'skill_denied',
      message: `This ${request.tool} call was not run: the agent ${this.name} ${reason}.`,
    });
    for (const patterns of this.allowed) {
      if (!(await matchesPatterns(patterns, request, 'every', caller)))
        return deny(`may use only ${patterns.join(', ')}`);
    }
    const barred = await matchesPatterns(this.disallowed, request, 'some', caller);
    return barred ? deny(`may not use ${this.disallowed.join(', ')}`) : undefined;
  }

  private mayUse({ name: tool, alias }: Tool): boolean {
    const namedIn = (patterns: string[]): boolean =>
      limitsOn({ tool, alias }, patterns).length > 0 ||
      (isMcpGateway(tool) && patterns.some((name) => name.startsWith('mcp__')));
    return this.allowed.every(namedIn) && !limitsOn({ tool, alias }, this.disallowed).includes('*');
  }
}

/** The tools that find and reach MCP tools when there are too many to declare. The tool reached is what is checked. */
const isMcpGateway = (tool: string): boolean => tool === 'mcp_search' || tool === 'mcp_call';

import { statSync } from 'node:fs';
import { SnowpeaError, systemCode } from '../../protocol/errors.ts';
import type { Place } from '../commands/command.ts';
import { type Definition, type DefinitionFile, readDefinition, type Traits } from './definition.ts';
import { findFiles } from './find-files.ts';
import { type Root, rootsOf } from './roots.ts';

const MAX_REMEMBERED_FILES = 50_000;
const parsed = new Map<string, { stamp: string; traits: Traits | Error }>();

const keyOf = (name: string): string => name.normalize().toLowerCase();

/** The name that still reaches a definition when another has its plain one. */
export const qualifiedName = ({ root, name }: Definition): string => `${root.plugin?.name ?? root.source}:${name}`;

export const notLoaded = (path: string, error: unknown): string =>
  `${path} was not loaded: ${systemCode(error) ? `it cannot be read (${systemCode(error)})` : (error as Error).message}.`;

/**
 * The skills, commands and agent definitions of some roots, as they are on disk now.
 * Only files that changed are read again, so a library is made anew for each use and never lags behind an edit.
 */
export class Library {
  readonly roots: Root[];
  /** One line for each thing that could not be loaded. */
  readonly problems: string[];
  /** Skills and commands share their names. */
  private readonly prompts = new Map<string, Definition>();
  private readonly agents = new Map<string, Definition>();
  private readonly loaded: Definition[] = [];
  private readonly brokenAgents = new Map<string, string>();
  private readonly broken = new Map<string, string>();

  constructor(roots: Root[], problems: string[] = []) {
    this.roots = roots;
    this.problems = problems;
    for (const root of roots) {
      for (const file of findFiles(root, (problem) => problems.push(problem))) this.add(file);
    }
  }

  static of(place: Place): Library {
    const problems: string[] = [];
    return new Library(
      rootsOf(place, (problem) => problems.push(problem)),
      problems,
    );
  }

  /** Each under the name that reaches it. What a later root replaced is left out, unless it is a plugin's. */
  list(): { name: string; definition: Definition }[] {
    return this.loaded.flatMap((definition) => {
      const winner = this.namesOf(definition).get(keyOf(definition.name));
      if (winner === definition) return [{ name: definition.name, definition }];
      const reachable = definition.root.plugin && winner?.root !== definition.root;
      return reachable ? [{ name: qualifiedName(definition), definition }] : [];
    });
  }

  /** A skill or command, by its name, `plugin:name`, or the name of its file. Throws if that file is broken. */
  find(name: string): Definition | undefined {
    const key = keyOf(name);
    const answersTo = (spell: (definition: Definition) => string): Definition | undefined =>
      this.loaded.findLast((definition) => definition.kind !== 'agent' && keyOf(spell(definition)) === key);
    const found =
      this.prompts.get(key) ??
      answersTo(qualifiedName) ??
      answersTo(({ fileName }) => fileName.slice(fileName.lastIndexOf(':') + 1));
    const problem = this.broken.get(key);
    if (!found && problem) throw new SnowpeaError('invalid_config', problem);
    return found;
  }

  /** By its name or `plugin:name`. A broken file throws, since the one that it replaces may allow more. */
  findAgent(name: string): Definition | undefined {
    const key = keyOf(name);
    const problem = this.brokenAgents.get(key);
    if (problem) throw new SnowpeaError('invalid_config', problem);
    return (
      this.agents.get(key) ??
      this.loaded.findLast((definition) => definition.kind === 'agent' && keyOf(qualifiedName(definition)) === key)
    );
  }

  private namesOf({ kind }: Definition): Map<string, Definition> {
    return kind === 'agent' ? this.agents : this.prompts;
  }

  private add(file: DefinitionFile): void {
    try {
      // Several times faster than two spreads, and this runs for every file at every turn.
      const definition = Object.assign({}, file, traitsOf(file));
      this.loaded.push(definition);
      if (file.kind === 'agent') this.brokenAgents.delete(keyOf(definition.name));
      this.namesOf(definition).set(keyOf(definition.name), definition);
    } catch (error) {
      const problem = notLoaded(file.path, error);
      this.problems.push(problem);
      (file.kind === 'agent' ? this.brokenAgents : this.broken).set(keyOf(file.fileName), problem);
    }
  }
}

function traitsOf(file: DefinitionFile): Traits {
  const { ino, size, ctimeMs } = statSync(file.path);
  const stamp = `${ino} ${size} ${ctimeMs} ${file.kind} ${file.fileName} ${file.root.boundary}`;
  let known = parsed.get(file.path);
  if (known?.stamp !== stamp) {
    try {
      known = { stamp, traits: readDefinition(file).traits };
    } catch (error) {
      known = { stamp, traits: error as Error };
    }
    if (parsed.size >= MAX_REMEMBERED_FILES) parsed.clear();
    parsed.set(file.path, known);
  }
  if ('message' in known.traits) throw known.traits;
  return known.traits;
}

import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { systemCode } from '../../protocol/errors.ts';
import { isInside } from '../permissions/paths.ts';
import type { DefinitionFile, DefinitionKind } from './definition.ts';
import { KIND_FOLDERS, pathsOf, type Root } from './roots.ts';

const MAX_DEPTH = 4;
const MAX_ENTRIES = 10_000;
const MARKDOWN = /\.md$/i;
const isSkillFile = (name: string): boolean => name.toLowerCase() === 'skill.md';

/** The definition files of one root; where two share a name, the one that wins comes later. */
export function findFiles(root: Root, onProblem: (message: string) => void): DefinitionFile[] {
  const files = new Map<string, DefinitionFile>();
  const followed = new Set<string>();
  let budget = MAX_ENTRIES;

  function add(kind: DefinitionKind, path: string, fileName: string): void {
    files.set(path, { kind, path, fileName, root });
  }

  function entriesOf(folder: string): Dirent[] {
    try {
      if (budget < 0 || !existsSync(folder)) return [];
      const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
      budget -= entries.length;
      if (budget >= 0) return entries;
      onProblem(`${root.folder} was loaded only in part: it holds over ${MAX_ENTRIES} files and folders.`);
    } catch (error) {
      if (systemCode(error) !== 'ENOTDIR')
        onProblem(`${folder} was not loaded: it cannot be read (${systemCode(error)}).`);
    }
    return [];
  }

  /** Each link is followed once, so that a loop of them ends. */
  function leadsToFolder(entry: Dirent, path: string): boolean {
    if (!entry.isSymbolicLink()) return entry.isDirectory() && entry.name !== 'node_modules';
    if (!existsSync(path) || !statSync(path).isDirectory()) return false;
    const real = realpathSync.native(path);
    if (root.boundary && !isInside(root.boundary, real)) {
      onProblem(`${path} was not loaded: it is a link that leaves the project.`);
      return false;
    }
    return !followed.has(real) && Boolean(followed.add(real));
  }

  /** A folder with a SKILL.md is a skill; one without may group several. */
  function findSkills(folder: string, depth: number): void {
    const usual = existsSync(`${folder}${sep}SKILL.md`);
    const entries = usual ? [] : entriesOf(folder);
    const file = usual ? 'SKILL.md' : entries.find(({ name }) => isSkillFile(name))?.name;
    if (file) add('skill', folder + sep + file, basename(folder));
    for (const entry of !file && depth < MAX_DEPTH ? entries : []) {
      const path = folder + sep + entry.name;
      if (leadsToFolder(entry, path)) findSkills(path, depth + 1);
    }
  }

  /** `commands/git/sync.md` is `git:sync`. */
  function findMarkdown(kind: DefinitionKind, folder: string, groups: string[]): void {
    for (const entry of entriesOf(folder)) {
      const path = folder + sep + entry.name;
      if (leadsToFolder(entry, path)) {
        if (groups.length < MAX_DEPTH) findMarkdown(kind, path, [...groups, entry.name]);
      } else if (MARKDOWN.test(entry.name) && entry.name !== 'README.md') {
        add(kind, path, [...groups, entry.name.replace(MARKDOWN, '')].join(':'));
      }
    }
  }

  for (const kind of Object.keys(KIND_FOLDERS) as DefinitionKind[]) {
    for (const path of pathsOf(root, kind, onProblem)) {
      if (kind === 'skill') findSkills(isSkillFile(basename(path)) ? dirname(path) : path, 0);
      else if (MARKDOWN.test(path)) add(kind, path, basename(path).replace(MARKDOWN, ''));
      else findMarkdown(kind, path, []);
    }
  }
  // A plugin may be a single skill.
  const alone = root.plugin && entriesOf(root.folder).find(({ name }) => isSkillFile(name));
  if (root.plugin && alone) add('skill', join(root.folder, alone.name), root.plugin.name);
  return [...files.values()];
}

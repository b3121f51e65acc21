import { dirname, join, sep } from 'node:path';
import { isSecretFile } from '../tools/secret-files.ts';
import { literalPattern, matchLength } from './allowlist.ts';
import type { Concern, Surroundings } from './concern.ts';
import { isConfigFile, isInside } from './paths.ts';

/** Judges a path by both its given name and where its links lead. */
export async function pathConcerns(access: 'read' | 'write', path: string, place: Surroundings): Promise<Concern[]> {
  const real = await place.backend.realPath(path);
  const inHome = isInside(place.home, real);
  const verb = access === 'read' ? 'reads' : 'writes';
  if (access === 'write' && (inHome || isConfigFile(path) || isConfigFile(real))) {
    return [{ kind: 'config', risk: 'high', note: `this writes ${real}, which can make code run later` }];
  }
  if (isInside(place.outputFolder, real)) return [];
  if (isSecretFile(path) || isSecretFile(real) || (inHome && !isInside(place.home, place.workdir))) {
    return [{ kind: 'secret', risk: 'high', note: `this ${verb} ${real}, which may hold secrets` }];
  }
  if (isInside(place.workdir, real)) return [];
  const folder = access === 'read' ? await folderToRemember(real, place) : undefined;
  return [
    {
      kind: 'outside',
      risk: access === 'read' ? 'low' : 'high',
      note: `this ${verb} ${real}, outside the working tree`,
      remedy: {
        rule: {
          target: access,
          pattern: `^${literalPattern(folder ?? real)}${folder ? `(${literalPattern(sep)}|$)` : '$'}`,
        },
        label: `${access} ${folder ? join(folder, '*') : real}`,
        liftedBy: (rule) => rule.target === access && matchLength(rule, real) >= 0,
      },
    },
  ];
}

/** Reading one file of a library usually means reading its neighbours, but never the whole home or disk. */
async function folderToRemember(path: string, place: Surroundings): Promise<string | undefined> {
  const folder = (await place.backend.stat(path))?.kind === 'directory' ? path : dirname(path);
  return isInside(folder, place.resolve('~')) || isInside(folder, place.workdir) ? undefined : folder;
}

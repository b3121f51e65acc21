import type { Place } from '../../commands/command.ts';
import { storedTokens } from './credentials.ts';
import { declarationsFor } from './declarations.ts';
import type { Entry } from './entry.ts';
import { launchOf } from './launch.ts';

const SECRET_NAME = /key|token|secret|passw|auth|credential|cookie|signature|(^|[_-])(pat|pass|pwd|dsn)$/i;
const RANDOM_TEXT = /^(?=.*\d)(?=.*[a-z])[\w+=-]{24,}$/i;
const PATH_OR_VARIABLE = /^(\/|~\/|\.\.?\/|\$\{)/;

/** The values in an entry that may be credentials. Masking the rest, such as a folder's path, would garble results. */
export function secretValues({ env, headers, url, args }: Entry): string[] {
  const flags = args.map((word, index): [string, string] => {
    const [, flag = args[index - 1]?.match(/^-[\w-]+$/)?.[0] ?? '', value = word] = /^([\w-]+)=(.*)$/s.exec(word) ?? [];
    return [flag, value];
  });
  const given = [...Object.entries(env), ...Object.entries(headers), ...flags, ['', url]];
  return given.flatMap(([name = '', text = '']) => {
    const value = text.trim().replace(/^(bearer|basic|token)\s+/i, '');
    if (URL.canParse(value) && value.includes('://')) return secretsInUrl(new URL(value));
    return isSecret(name, value) ? value : [];
  });
}

const isSecret = (name: string, value: string): boolean =>
  RANDOM_TEXT.test(value) || (SECRET_NAME.test(name) && !PATH_OR_VARIABLE.test(value));

function secretsInUrl({ username, password, searchParams }: URL): string[] {
  const inQuery = [...searchParams].filter(([name, value]) => isSecret(name, value)).map(([, value]) => value);
  return [password, isSecret('', username) ? username : '', ...inQuery].filter(Boolean);
}

/** An untrusted entry has no say in what is hidden from the user. */
export function serverSecrets(place: Place): string[] {
  const { servers, displaced } = declarationsFor(place);
  const declared = [...servers, ...displaced]
    .filter(({ standing }) => standing !== 'untrusted')
    .flatMap((declaration) => secretValues(launchOf(declaration, place).entry));
  return [...declared, ...storedTokens(place.core.home)];
}

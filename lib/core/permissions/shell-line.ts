import { type Command, forEachChild, parse, type Redirect, type SyntaxNode, type Word } from 'unbash';

export interface SimpleCommand {
  /** Assignments, program and arguments as they were written, without redirects. */
  words: string[];
  /** The program and its arguments with quotes removed; empty for a bare assignment. */
  values: string[];
}

/** What a shell line would do, as far as its text tells. */
export interface ShellLine {
  commands: SimpleCommand[];
  /** The targets of `cd`, in order. */
  directories: string[];
  redirects: { kind: 'read' | 'write'; path: string }[];
  /** False when the line may do more than the lists show. */
  understood: boolean;
}

const MAX_LINE_CHARS = 200_000;

/** Syntax with no effect beyond its children's. Loops, functions and arithmetic can run text as code. */
const TRANSPARENT = new Set<SyntaxNode['type']>([
  'Statement',
  'AndOr',
  'Pipeline',
  'Negation',
  'Time',
  'Redirected',
  'Subshell',
  'BraceGroup',
  'CompoundList',
  'If',
  'Elif',
  'Word',
  'Literal',
  'Glob',
  'SingleQuoted',
  'DoubleQuoted',
  'AnsiCQuoted',
  'BraceExpansion',
  'SimpleExpansion',
  'Remove',
  'HereString',
  'HereDoc',
  'HereDocDelimiter',
  'HereDocBody',
  'FileDescriptor',
]);

export function parseShellLine(source: string): ShellLine {
  const line: ShellLine = { commands: [], directories: [], redirects: [], understood: true };
  const visit = (node: SyntaxNode): void => {
    if (!record(node, line)) line.understood = false;
    forEachChild(node, visit);
  };
  if (source.length > MAX_LINE_CHARS) return { ...line, understood: false };
  visit(parse(source));
  // Bash and the parser may disagree on where a word ends around these.
  if (/[\0-\x08\x0b-\x1f]/.test(source)) line.understood = false;
  return line;
}

/** Adds the node's own effect to `line`; false when that effect cannot be told. */
function record(node: SyntaxNode, line: ShellLine): boolean {
  switch (node.type) {
    case 'Script':
      return !node.errors?.length;
    case 'Command':
      return recordCommand(node, line);
    case 'Redirect':
      return recordRedirect(node, line);
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return node.script !== undefined;
    case 'ParameterExpansion':
      return node.prefix !== '!' && !node.index;
    case 'Default':
      return !node.operator.endsWith('=');
    case 'Assignment':
      return !node.index;
    default:
      return TRANSPARENT.has(node.type);
  }
}

function recordCommand({ name, prefix, args }: Command, line: ShellLine): boolean {
  const assignments = prefix.filter((part) => part.type === 'Assignment');
  const parts = name ? [name, ...args] : [];
  const values = parts.map((part) => (part.type === 'Word' ? part.value : part.text));
  if (values[0] === 'cd' && assignments.length === 0) {
    const [target, ...rest] = args;
    const path = target?.type === 'Word' && rest.length === 0 ? fixedPath(target) : undefined;
    if (path === undefined || path.startsWith('-')) return false;
    line.directories.push(path);
    return true;
  }
  const words = [...assignments, ...parts].map((part) => part.text);
  if (words.length > 0) line.commands.push({ words, values });
  const movesUnseen = ['cd', 'pushd', 'popd'].includes(values[0] ?? '');
  // These builtins evaluate a variable's name, and with it any command inside `a[…]`.
  const evaluatesName = ['printf', 'test', '['].includes(values[0] ?? '') && values.some((value) => /^-v/.test(value));
  return (!name || isFixed(name)) && !movesUnseen && !evaluatesName;
}

function recordRedirect({ operator, target }: Redirect, line: ShellLine): boolean {
  const path = target && fixedPath(target);
  if (path === undefined) return false;
  const copiesDescriptor = operator.endsWith('&') && /^(\d+|-)$/.test(path);
  if (!copiesDescriptor) line.redirects.push({ kind: operator === '<' ? 'read' : 'write', path });
  return true;
}

function isFixed({ parts = [] }: Word): boolean {
  return parts.every((part) =>
    part.type === 'DoubleQuoted'
      ? part.parts.every((child) => child.type === 'Literal')
      : part.type === 'Literal' || part.type === 'SingleQuoted',
  );
}

/** The path that a word names whatever the shell's state. `link/..` is left out: only the system can resolve it. */
function fixedPath(word: Word): string | undefined {
  const strangeTilde = word.value.startsWith('~') && !/^~(\/|$)/.test(word.text);
  const climbsBack = word.value
    .replace(/^(\.\.?(\/+|$))+/, '')
    .split('/')
    .includes('..');
  return isFixed(word) && !strangeTilde && !climbsBack ? word.value : undefined;
}

import { type Command, forEachChild, parse, type Redirect, type SyntaxNode, type Word, type WordPart } from 'unbash';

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
  /** The text of redirect targets whose path depends on the shell's state. */
  computedWrites: string[];
  /** False when the line may do more than the lists show. */
  understood: boolean;
}

const KNOWN_VARIABLES = new Map([
  ['$HOME', '~'],
  ['$PWD', '.'],
]);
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
  'SimpleExpansion',
  'Remove',
  'HereString',
  'HereDoc',
  'HereDocDelimiter',
  'HereDocBody',
  'FileDescriptor',
]);

export function parseShellLine(source: string): ShellLine {
  const line: ShellLine = { commands: [], directories: [], redirects: [], computedWrites: [], understood: true };
  const visit = (node: SyntaxNode): void => {
    if (!record(node, line)) line.understood = false;
    forEachChild(node, visit);
  };
  if (source.length > MAX_LINE_CHARS) return { ...line, understood: false };
  try {
    visit(parse(source));
  } catch {
    // Nesting deeper than the stack.
    line.understood = false;
  }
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
  const hidesPath = args.some((part) => part.type === 'Word' && (climbsBack(part.value) || matchesHiddenFiles(part)));
  return (!name || isFixed(name)) && !movesUnseen && !evaluatesName && !hidesPath;
}

function recordRedirect({ operator, target }: Redirect, line: ShellLine): boolean {
  const path = target && fixedPath(target);
  if (path === undefined && target && operator !== '<') line.computedWrites.push(target.value);
  if (path === undefined) return false;
  const copiesDescriptor = operator.endsWith('&') && /^(\d+|-)$/.test(path);
  if (!copiesDescriptor) line.redirects.push({ kind: operator === '<' ? 'read' : 'write', path });
  return true;
}

function isFixed(word: Word): boolean {
  return leaves(word).every(isText);
}

const leaves = ({ parts = [] }: Word): WordPart[] =>
  parts.flatMap((part): readonly WordPart[] => (part.type === 'DoubleQuoted' ? part.parts : [part]));
const isText = ({ type }: WordPart): boolean => type === 'Literal' || type === 'SingleQuoted';

/** Where `link/..` leads, only the system can tell. */
const climbsBack = (path: string): boolean => /(^|\/)\.\.(\/|$)/.test(path.replace(/^(\.\.?(\/+|$))+/, ''));

/** `.en*` may be `.env`. A pattern without the dot matches no hidden file. */
const matchesHiddenFiles = (word: Word): boolean =>
  leaves(word).some(({ type }) => type === 'Glob') && /(^|\/)\.[^/]*[*?[]/.test(word.value);

/** The path that a word names whatever the shell's state. */
function fixedPath(word: Word): string | undefined {
  const [first, ...rest] = leaves(word);
  const start = first && rest.every(isText) ? KNOWN_VARIABLES.get(first.text.replace(/[{}]/g, '')) : undefined;
  const tail = start && word.value.slice(first?.text.length);
  if (first && !isText(first) && (tail === '' || tail?.startsWith('/')))
    return climbsBack(start + tail) ? undefined : start + tail;
  const strangeTilde = word.value.startsWith('~') && !/^~(\/|$)/.test(word.text);
  return isFixed(word) && !strangeTilde && !climbsBack(word.value) ? word.value : undefined;
}

import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { TestContext } from 'node:test';
import { createLocalBackend } from '../../lib/core/backends/local.ts';
import { globalSettings } from '../../lib/core/settings/schema.ts';
import { builtinTools } from '../../lib/core/tools/registry.ts';
import { parseArguments } from '../../lib/core/tools/schema.ts';
import type { ToolContext } from '../../lib/core/tools/tool.ts';
import { Workspace } from '../../lib/core/tools/workspace.ts';

export const KEY = 'sk-dummy-0123456789abcdef';

/** The real tools on the real backend in a scratch project, without a daemon around them. */
export function createWorkbench(t: Pick<TestContext, 'after'>, files: Record<string, string | Buffer> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'snowpea-tools-')));
  const project = join(root, 'project');
  mkdirSync(project);
  const env: Record<string, string | undefined> = { PATH: process.env.PATH, HOME: root, LANG: 'C.UTF-8' };
  const seen = { patches: [] as string[], progress: [] as string[], running: [] as number[] };
  const controller = new AbortController();
  const workspace = new Workspace((running) => seen.running.push(running));
  const context: ToolContext = {
    backend: createLocalBackend(() => env),
    workdir: project,
    resolve: (path) => resolve(project, path),
    workspace,
    settings: globalSettings.parse({}),
    env,
    allows: async () => false,
    reportOnce: () => {},
    signal: controller.signal,
    maxOutputChars: 20_000,
    outputFolder: join(root, 'output'),
    mediaFolder: join(root, 'media'),
    audioFolder: join(root, 'audio'),
    showSpeech: () => {},
    mask: (text) => text.replaceAll(KEY, '[masked key]'),
    showDiff: (_path, patch) => seen.patches.push(patch),
    session: { root: { workspace } } as never,
    showProgress: (tail) => seen.progress.push(tail),
  };
  t.after(async () => {
    await context.workspace.close();
    rmSync(root, { recursive: true, force: true });
  });

  function write(path: string, content: string | Buffer) {
    mkdirSync(dirname(context.resolve(path)), { recursive: true });
    writeFileSync(context.resolve(path), content);
  }

  /** `error` is empty after a success. */
  async function call(name: string, args: Record<string, unknown> = {}) {
    const tool = builtinTools.find((candidate) => candidate.name === name)!;
    try {
      const outcome = await tool.run(parseArguments(tool, args), context);
      return typeof outcome === 'string' ? { output: outcome, error: '' } : { ...outcome, error: outcome.error ?? '' };
    } catch (error) {
      return { output: '', error: (error as Error).message };
    }
  }

  for (const [path, content] of Object.entries(files)) write(path, content);
  const bytes = (path: string) => readFileSync(context.resolve(path));
  const shell = (command: string, more = {}) => call('shell', { command, ...more });
  const read = (path: string) => bytes(path).toString();
  return { root, project, env, context, controller, seen, call, shell, write, bytes, read };
}

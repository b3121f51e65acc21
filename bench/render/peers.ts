// Other renderers, installed outside the project on first use and driven through their public APIs.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { table } from './content.ts';
import { WIDTH } from './play.ts';

export interface Renderer {
  name: string;
  /** How many times faster snowpea means to be. */
  target?: number;
  width?(line: string): unknown;
  wrap?(line: string): unknown;
  table?(cells: string[][]): unknown;
  stream?(text: string, perFrame: number): unknown;
}

const folder = join(
  process.env.SNOWPEA_BENCH_PEERS ?? join(tmpdir(), `snowpea-peers-${userInfo().username}`),
  'renderers',
);

/** Returns the address of a module that imports from the peers' folder. */
function install(): string {
  const entry = join(folder, 'load.mjs');
  if (!existsSync(entry)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const packages = ['@earendil-works/pi-tui@1', 'ink@8', 'react@19'];
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', ...packages], {
      stdio: 'pipe',
    });
    writeFileSync(entry, 'export default (name) => import(name);\n');
  }
  return pathToFileURL(entry).href;
}

function eachFrame(text: string, perFrame: number, draw: (soFar: string) => void): void {
  for (let end = perFrame; end < text.length + perFrame; end += perFrame) draw(text.slice(0, end));
}

async function pi(): Promise<Renderer> {
  const { default: load } = await import(install());
  const { Markdown, visibleWidth, wrapTextWithAnsi } = await load('@earendil-works/pi-tui');
  const parts =
    'heading link linkUrl code codeBlock codeBlockBorder quote quoteBorder hr listBullet bold italic strikethrough underline';
  const theme = Object.fromEntries(parts.split(' ').map((part) => [part, (text: string) => `\x1b[1m${text}\x1b[22m`]));
  return {
    name: 'pi-tui',
    target: 2,
    width: visibleWidth,
    wrap: (line) => wrapTextWithAnsi(line, WIDTH),
    table: (cells) => new Markdown(table(cells), 0, 0, theme).render(WIDTH),
    stream(text, perFrame) {
      const view = new Markdown('', 0, 0, theme);
      eachFrame(text, perFrame, (soFar) => {
        view.setText(soFar);
        view.render(WIDTH);
      });
    },
  };
}

/** Ink has no Markdown: it gets a table as ready-made boxes, and a reply as plain text. */
async function ink(): Promise<Renderer> {
  process.env.NODE_ENV ??= 'production';
  const { default: load } = await import(install());
  const { Box, Text, renderToString } = await load('ink');
  const { createElement } = await load('react');
  const draw = (node: unknown): string => renderToString(node, { columns: WIDTH });
  const text = (content: string): unknown => createElement(Text, null, content);
  const row = (cells: string[]): unknown =>
    createElement(Box, null, ...cells.map((cell) => createElement(Box, { width: '25%', paddingX: 1 }, text(cell))));
  return {
    name: 'Ink',
    target: 10,
    wrap: (line) => draw(text(line)),
    table: (cells) => draw(createElement(Box, { flexDirection: 'column', borderStyle: 'single' }, ...cells.map(row))),
    stream: (reply, perFrame) => eachFrame(reply, perFrame, (soFar) => draw(text(soFar))),
  };
}

export async function loadPeers(): Promise<Renderer[]> {
  const peers: Renderer[] = [];
  for (const peer of [pi, ink]) {
    try {
      peers.push(await peer());
    } catch (error) {
      console.log(
        `Skipping ${peer.name}, which does not load on Node ${process.version}: ${String(error).split('\n')[0]}`,
      );
    }
  }
  return peers;
}

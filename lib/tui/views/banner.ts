import { build } from '../../protocol/build.ts';
import type { OpenedSession, SessionSummary } from '../../protocol/sessions.ts';
import { style } from '../../render/theme.ts';
import { textWidth, truncate } from '../../render/width.ts';
import { wrap } from '../../render/wrap.ts';
import type { Block } from '../transcript/blocks.ts';
import { ago, between, oneLine } from './format.ts';
import { modelName } from './status.ts';

const PIXELS = [
  '█████ █   █ █████ █   █ █████ █████ █████',
  '█     ██  █ █   █ █   █ █   █ █     █   █',
  '█████ █ █ █ █   █ █   █ █████ █████ █████',
  '    █ █  ██ █   █ █ █ █ █     █     █   █',
  '    █ █   █ █   █ ██ ██ █     █     █   █',
  '█████ █   █ █████ █   █ █     █████ █   █',
];
const PIXELS_ACROSS = 41;
const TAGLINE = 'Open-source multi-vendor coding agent and personal AI assistant';

/** Two cells make a square pixel; so does half a cell, where there is less room. */
function wordmark(width: number): string[] {
  if (width >= 2 * PIXELS_ACROSS) return PIXELS.map((row) => row.replace(/./g, '$&$&'));
  if (width < PIXELS_ACROSS) return [];
  const halves = (top: number): string =>
    (PIXELS[top] ?? '').replace(/./g, (upper, column: number) => {
      const lower = PIXELS[top + 1]?.[column];
      return upper === lower ? upper : upper === ' ' ? '▄' : '▀';
    });
  return [0, 2, 4].map(halves);
}

function centered(text: string, width: number): string[] {
  const span = width >= 2 * PIXELS_ACROSS ? 2 * PIXELS_ACROSS : 0;
  return wrap(text, width).map((row) => ' '.repeat(Math.max(0, span - textWidth(row)) >> 1) + row);
}

/** The part of the banner that needs nothing from the daemon. */
export const bannerTop: Block = (width) => [
  ...wordmark(width).map((row) => style.accent(row)),
  truncate(`🌱 ${style.bold('snowpea')} v${build.version}`, width),
  '',
  ...centered(TAGLINE, width),
];

export function bannerFacts({ model, workdir, mode }: OpenedSession): Block {
  const facts = [`v${build.version}`, modelName(model), oneLine(workdir), mode.toUpperCase()];
  return (width) => centered(style.dim(facts.join(' · ')), width);
}

export function lastSessionOffer({ updatedAt, lastPrompt }: SessionSummary): Block {
  const lead = `Last session: ${ago(updatedAt)} · "`;
  return (width) => [
    '',
    between(lead, oneLine(lastPrompt ?? ''), '"', width),
    ...wrap(style.dim('Press R or type /resume to continue it'), width),
  ];
}

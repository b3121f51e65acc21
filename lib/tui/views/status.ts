import { build } from '../../protocol/build.ts';
import type { ContextUse, ModelChoice, Usage } from '../../protocol/events.ts';
import { userHome } from '../../protocol/home.ts';
import type { Mode } from '../../protocol/modes.ts';
import { plural } from '../../protocol/plural.ts';
import { type Style, style } from '../../render/theme.ts';
import { textWidth, truncate } from '../../render/width.ts';
import type { Link } from '../session/session-state.ts';
import { oneLine, tokens } from './format.ts';
import { memo } from './memo.ts';

const MODE_LOOKS: Record<Mode, [glyph: string, paint: Style]> = {
  accept: ['⏵⏵', style.accent],
  auto: ['⏵⏵', style.warning],
  plan: ['⏸', style.code],
};
const LINK_LABELS: Record<Link, string> = {
  connecting: style.dim('○ connecting…'),
  connected: style.dim('● connected'),
  disconnected: style.danger('○ disconnected'),
};
const PERCENT = { yellow: 70, warning: 80, red: 85 };
const SEPARATOR = ' | ';

export const modelName = (choice: ModelChoice | null): string =>
  choice ? oneLine(`${choice.provider}/${choice.model}`) : 'no model yet';

export const rule = memo((width: number): string => style.dim('─'.repeat(width)));

export const summaryRow = memo(
  (mode: Mode | undefined, shells: number, agents: number, focused: boolean, width: number): string => {
    if (!mode) return '';
    const [glyph, paint] = MODE_LOOKS[mode];
    const label = `${glyph} ${mode} mode on`;
    const counts = (shells > 0 ? ` · ${shells} shell` : '') + (agents > 0 ? ` · ← ${plural(agents, 'agent')}` : '');
    return truncate(
      focused ? style.inverse(`${label}${counts} · Enter to choose mode`) : paint(label) + style.dim(counts),
      width,
    );
  },
);

function contextStyle(percent: number): Style {
  return percent >= PERCENT.red ? style.danger : percent >= PERCENT.yellow ? style.warning : style.dim;
}

function contextLabel({ used, window, percent }: ContextUse): string {
  if (window === null || percent === null) return style.dim(`ctx ${tokens(used)} used`);
  const short = (count: number): string => tokens(count).replace('.0', '');
  return contextStyle(percent)(`ctx ${Math.floor(percent)}% (${short(used)}/${short(window)})`);
}

export const contextWarning = memo((context: ContextUse | null, width: number): string[] => {
  const percent = Math.floor(context?.percent ?? 0);
  if (percent < PERCENT.warning) return [];
  return [truncate(contextStyle(percent)(`[!!] context ${percent}% — /compact to free space`), width)];
});

function shortPath(path: string): string {
  const home = userHome(process.env);
  return oneLine(`${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path);
}

/** Leaves out the parts with the lowest rank until the row fits. */
function fitParts(parts: [rank: number, text: string][], width: number): string {
  let kept = parts.filter(([, text]) => text);
  const length = (): number =>
    kept.reduce((sum, [, text]) => sum + textWidth(text) + SEPARATOR.length, -SEPARATOR.length);
  while (kept.length > 1 && length() > width) {
    const lowest = Math.min(...kept.map(([rank]) => rank));
    kept = kept.filter(([rank]) => rank > lowest);
  }
  return truncate(kept.map(([, text]) => text).join(style.dim(SEPARATOR)), width);
}

export const statusRow = memo(
  (
    link: Link,
    workdir: string,
    model: ModelChoice | null,
    mode: Mode | undefined,
    context: ContextUse | null,
    { inputTokens, outputTokens }: Usage,
    speaker: string,
    width: number,
  ): string => {
    const source = model ? ` (${model.source})` : '';
    return fitParts(
      [
        [3, style.dim(`snowpea v${build.version}`)],
        [4, style.dim(shortPath(workdir))],
        [7, mode ? style.dim(`Model: ${modelName(model)}${source}`) : ''],
        [5, mode ? style.dim(`Mode: ${mode.toUpperCase()}`) : ''],
        [6, context ? contextLabel(context) : ''],
        [2, inputTokens + outputTokens > 0 ? style.dim(`↑ ${tokens(inputTokens)} ↓ ${tokens(outputTokens)}`) : ''],
        [9, speaker],
        [link === 'connected' ? 1 : 8, LINK_LABELS[link]],
      ],
      width,
    );
  },
);

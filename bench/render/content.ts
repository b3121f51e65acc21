// Text like a model's replies. No two calls give the same text, so no renderer can answer from a cache.

const WORDS = {
  english:
    'the a of to request retry client session waits before each attempt because server returns error when timeout expires and configuration is loaded from disk'.split(
      ' ',
    ),
  mixed:
    '요청을 다시 보냅니다 세션 설정 파일을 읽고 服务器返回错误 重试之前等待 設定を読み込む retry client → ✅ 🌱 — timeout'.split(
      ' ',
    ),
};
export type Script = keyof typeof WORDS;

let state = 1;
function random(below: number): number {
  state = (state * 48271) % 0x7fffffff;
  return state % below;
}

export function words(count: number, script: Script = 'english'): string {
  return Array.from({ length: count }, () => WORDS[script][random(WORDS[script].length)]).join(' ');
}

export function sentence(): string {
  return `${words(4 + random(8))} ${[`**${words(2)}**`, `\`${words(1)}()\``, words(2), words(3)][random(4)]} ${words(3)}.`;
}

export function tableCells(rows: number): string[][] {
  return Array.from({ length: rows + 1 }, () => [words(1), words(2, 'mixed'), String(random(1e5)), words(9)]);
}

export function table(cells: string[][]): string {
  const lines = cells.map((row) => `| ${row.join(' | ')} |\n`);
  return [lines[0], '|---|---|--:|---|\n', ...lines.slice(1)].join('');
}

export function fence(lines: number): string {
  const line = (): string => `  const v${random(99)} = await load('${words(1)}', ${random(999)}); // ${words(3)}\n`;
  return `\`\`\`ts\n${Array.from({ length: lines }, line).join('')}\`\`\`\n`;
}

export function repeatTo(length: number, part: () => string): string {
  let text = '';
  while (text.length < length) text += part();
  return text;
}

export function reply(length: number): string {
  return repeatTo(length, () =>
    [
      `## ${words(3)}\n`,
      `${sentence()} ${sentence()} ${sentence()} See [${words(2)}](https://example.com/${random(999)}).\n`,
      `- ${sentence()}\n- ${sentence()}\n  - *${words(2)}* ${words(6, 'mixed')}\n`,
      fence(6),
      `${sentence()} ${sentence()} ${sentence()} ${sentence()}\n`,
      random(3) === 0 ? `${table(tableCells(4))}\n` : `> ${sentence()}\n\n`,
    ].join('\n'),
  );
}

import { chmodSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestContext } from 'node:test';
import sharp from 'sharp';
import type { Script, SeenRequest } from '../../fixtures/model-server/script.ts';
import { type Sandbox, until } from '../support/sandbox.ts';
import { scripted } from '../support/scripted.ts';

const SEEING = {
  anthropic: 'claude-sonnet-5-6',
  openai: 'gpt-6.2-sol',
  gemini: 'gemini-4-hydrogen',
  openrouter: 'anthropic/claude-sonnet-5.6',
};

/** A scripted model under the name of one that has vision. */
export async function seeing(t: TestContext, script: Script, files = {}, vendor = 'anthropic') {
  const { sandbox, model } = await scripted(t, script, { files });
  sandbox.writeSettings(model.settings(vendor, { model: SEEING[vendor] }));
  return { sandbox, model };
}

export const picture = (width: number, height: number) =>
  sharp({ create: { width, height, channels: 3, background: 'green' } });

export const pdf = (bytes = 100) => Buffer.from(`%PDF-1.4\n${'x'.repeat(bytes)}\n%%EOF\n`);

/** The images and documents in a request to Anthropic, decoded. */
export function sentFiles({ body }: SeenRequest) {
  const blocks = body.messages
    .flatMap(({ content }) => content)
    .flatMap((block) => [block, block.content ?? []].flat());
  return blocks.filter(({ source }) => source).map(({ source }) => Buffer.from(source.data, 'base64')) as Buffer[];
}

export const textOf = ({ messages }: SeenRequest) => messages.map(({ text }) => text).join('\n');

/** Makes these shell scripts the only programs on the sandbox's PATH. They leave their traces in `$TRACE`. */
export function installOnly(sandbox: Sandbox, programs: Record<string, string>) {
  sandbox.env.PATH = join(sandbox.root, 'bin');
  sandbox.env.TRACE = sandbox.project;
  for (const [name, script] of Object.entries(programs)) {
    const path = join(sandbox.env.PATH, name);
    sandbox.write(path, `#!/bin/sh\nPATH='${process.env.PATH}:${dirname(process.execPath)}'\n${script}\n`);
    chmodSync(path, 0o755);
  }
}

/** Writes its file only on SIGINT, as a real recorder completes its header then. */
export const RECORDER = `for word; do case $word in *.wav) out=$word;; esac; done
trap 'head -c 3200 /dev/zero > "$out"; exit 255' INT
echo $$ > "$TRACE/recorder.pid"
while :; do sleep 0.05; done`;

/** Keeps what it was given, and plays until it is stopped or `$TRACE/hold` is gone. */
export const PLAYER = `for last; do :; done; cp "$last" "$TRACE/played"
echo $$ > "$TRACE/player.pid"
while [ -e "$TRACE/hold" ]; do sleep 0.05; done`;

/** Takes the arguments of OpenAI's whisper program. */
export const WHISPER = `for folder; do :; done; test -s "$1" && printf ' hello from\\n the microphone\\n' > "$folder/$(basename "\${1%.*}").txt"`;

/** Waits for one of the scripts above to start. */
export const pidOf = (sandbox: Sandbox, name: string) =>
  until(
    () => existsSync(join(sandbox.project, `${name}.pid`)) && Number(sandbox.read(`${name}.pid`)),
  ) as Promise<number>;

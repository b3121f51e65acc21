import type { AudioChoice, AudioStatus } from '../../protocol/audio.ts';
import { describeFailure } from '../../protocol/errors.ts';
import type { Prompts } from './prompts.ts';
import type { Save, SetupContext } from './section.ts';

type Block = Record<string, string>;
type Blocks = { stt?: Block; tts?: Block };

function describe({ stt, tts, recorder, player }: AudioStatus): string {
  const side = (backend: AudioStatus['stt'], device: AudioStatus['stt']): string =>
    backend.provider ? `${backend.provider}${device.problem ? ` (${device.problem})` : ''}` : 'none';
  return `Listening: ${side(stt, recorder)}. Speaking: ${side(tts, player)}.`;
}

async function checked({ client }: SetupContext, blocks: Blocks): Promise<Save> {
  await client.call('audio.setup', { ...blocks, check: true });
  return async () => {
    const audio = await client.call('audio.setup', blocks);
    return { line: describe(audio), json: { audio } };
  };
}

export function fromFlags(context: SetupContext): Promise<Save> {
  const block = (flag: string): Block | undefined => {
    const provider = context.flags.text(flag)?.trim().toLowerCase();
    return provider === undefined ? undefined : { provider };
  };
  return checked(context, { stt: block('stt'), tts: block('tts') });
}

async function askBlock(prompts: Prompts, title: string, choices: AudioChoice[]): Promise<Block> {
  const { provider, asks, current } = await prompts.choose(
    title,
    choices.map((value) => ({ label: value.provider, detail: value.summary, value, preferred: value.current })),
  );
  const block: Block = { provider };
  for (const { setting, question, optional, secret } of asks) {
    const hint = current ? ', or Enter to keep it' : optional ? ', or Enter for none' : '';
    const answer = await (secret
      ? prompts.secret(question + hint)
      : prompts.text(question + hint, hint ? '' : undefined));
    if (answer) block[setting] = answer;
  }
  return block;
}

export async function ask(prompts: Prompts, context: SetupContext): Promise<Save> {
  const [choices, status] = await Promise.all([
    context.client.call('audio.choices', {}),
    context.client.call('audio.status', {}),
  ]);
  prompts.heading('Voice');
  prompts.say(describe(status));
  const blocks: Blocks = {};
  const titles = [
    ['stt', 'What turns your speech into text?'],
    ['tts', 'What reads replies aloud?'],
  ] as const;
  for (const [side, title] of titles) {
    while (!blocks[side]) {
      const block = await askBlock(prompts, title, choices[side]);
      try {
        await checked(context, { [side]: block });
        blocks[side] = block;
      } catch (error) {
        if (describeFailure(error).code !== 'invalid_params') throw error;
        prompts.problem(describeFailure(error).message);
      }
    }
  }
  return checked(context, blocks);
}

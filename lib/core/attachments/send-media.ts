import { describeFailure } from '../../protocol/errors.ts';
import { MAX_ATTACHMENT_BYTES } from '../../protocol/limits.ts';
import { canSee } from '../providers/models.ts';
import { type Endpoint, type Message, ProviderError, type Reply } from '../providers/provider.ts';
import { vendorNamed } from '../providers/vendors.ts';
import type { Session } from '../session/session.ts';
import { type KeptMedia, mediaOf, messagesOf, withoutMedia, withoutReplay } from '../session/steps.ts';
import { loadMedia } from './media.ts';

/** With base64 and the text around them, these stay under the smallest request limit among the vendors, 20 MB. */
const HISTORY_BYTES = 14_000_000;
const HISTORY_ITEMS = 60;
/** Local servers answer 500 to a picture that they cannot decode. */
const BLAMES_MEDIA = /\b(images?|pdf|media|vision|multimodal|mmproj)\b/i;

const namesOf = (media: KeptMedia[]): string => [...new Set(media.map(({ name }) => name))].join(', ');

/** Media that each model's user has been told it cannot see. */
const reported = new WeakMap<KeptMedia, string>();

/** Asks with a history that holds images or PDFs, none of which may stand in the way of every later request. */
export async function sendWithMedia(
  session: Session,
  endpoint: Endpoint,
  ask: (messages: Message[]) => Promise<Reply>,
): Promise<Reply> {
  const { conversation } = session.state;
  const answered = conversation.steps.findLast((step) => 'reply' in step)?.seq ?? 0;
  const isNew = ({ seq }: KeptMedia): boolean => seq > answered;
  const held = (): KeptMedia[] => conversation.steps.flatMap(mediaOf);
  drop(session, overBudget(held(), isNew), 'To keep requests within what vendors take,');
  drop(session, await load(session, held()), 'Since the saved copy is missing or damaged,');
  const sent = await visible(session, endpoint, held());
  try {
    return await ask(conversation.messages());
  } catch (error) {
    if (sent.length === 0 || !mayBeMedia(error)) throw error;
    const fresh = sent.filter(isNew);
    // Only an answer without them shows that they were the cause, so nothing is dropped before.
    for (const suspects of fresh.length > 0 && fresh.length < sent.length ? [fresh, sent] : [sent]) {
      const seqs = suspects.map(({ seq }) => seq);
      const steps = conversation.steps.map((step) => withoutReplay(withoutMedia(step, seqs)));
      const reply = await ask(steps.flatMap(messagesOf)).catch((again) => {
        if (!mayBeMedia(again)) throw again;
      });
      if (!reply) continue;
      drop(session, suspects, `${describeFailure(error).message} It answered without them, so`);
      return reply;
    }
    throw error;
  }
}

function mayBeMedia(error: unknown): boolean {
  const { cause } = error as Error;
  if (!(cause instanceof ProviderError)) return false;
  return cause.fault === 'rejected' || (cause.fault !== 'overflow' && BLAMES_MEDIA.test(cause.message));
}

function drop({ log }: Session, media: KeptMedia[], because: string): void {
  if (media.length === 0) return;
  log.record('history.mediaDropped', { seqs: media.map(({ seq }) => seq) });
  log.broadcast('notice', { message: `${because} the model is no longer shown ${namesOf(media)}.` });
}

/** The oldest go, down to half of the budget: each cut makes the vendor's cache cold. */
function overBudget(media: KeptMedia[], isNew: (item: KeptMedia) => boolean): KeptMedia[] {
  if (media.length <= HISTORY_ITEMS && media.reduce((sum, { bytes }) => sum + bytes, 0) <= HISTORY_BYTES) return [];
  let bytes = 0;
  let items = 0;
  const lastDropped = media.findLastIndex((item) => {
    bytes += item.bytes;
    items++;
    return isNew(item)
      ? bytes > MAX_ATTACHMENT_BYTES || items > HISTORY_ITEMS
      : bytes > HISTORY_BYTES / 2 || items > HISTORY_ITEMS / 2;
  });
  // One large PDF may stay by itself, or no second question could be asked about it.
  return media.slice(0, Math.min(lastDropped + 1, media.length - 1));
}

/** Fills in the bytes, and returns what could not be read. */
async function load(session: Session, media: KeptMedia[]): Promise<KeptMedia[]> {
  for (const item of media) item.base64 ||= (await loadMedia(session.mediaFolder, item))?.toString('base64') ?? '';
  return media.filter(({ base64 }) => !base64);
}

/** What this model is really sent. The user hears of the rest, once. */
async function visible({ log }: Session, endpoint: Endpoint, media: KeptMedia[]): Promise<KeptMedia[]> {
  if (media.length === 0) return media;
  const sees = await canSee(endpoint);
  const { readsPdf } = vendorNamed(endpoint.provider);
  const shown = media.filter(({ mime }) => sees && (readsPdf || mime !== 'application/pdf'));
  const untold = media.filter((item) => !shown.includes(item) && reported.get(item) !== endpoint.model);
  for (const item of untold) reported.set(item, endpoint.model);
  if (untold.length > 0) {
    const cannot = `${endpoint.model} ${sees ? 'does not take PDFs' : 'is not known to see images or PDFs'}`;
    log.broadcast('notice', {
      message: `${cannot}, so it gets only the name of ${namesOf(untold)}. Choose another with /model or --provider.`,
    });
  }
  return shown;
}

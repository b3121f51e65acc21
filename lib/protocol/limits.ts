/** A prompt and its piped input together. */
export const MAX_PROMPT_CHARS = 16 * 1024 * 1024;

/** One attached file; also the images and PDFs of one prompt together, as they are sent. */
export const MAX_ATTACHMENT_BYTES = 20_000_000;
export const MAX_ATTACHMENTS = 20;

export const MAX_RECORDING_SECONDS = 300;

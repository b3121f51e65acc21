/** A prompt and its piped input together. */
export const MAX_PROMPT_CHARS = 16 * 1024 * 1024;

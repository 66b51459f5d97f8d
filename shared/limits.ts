import { z } from 'zod';

const MB = 1024 * 1024;

/** One message on a socket. It holds the largest upload, in base64. */
export const MAX_MESSAGE_BYTES = 16 * MB;
/** One record of an agent's log. Those with images are the longest. */
export const MAX_TRANSCRIPT_LINE_BYTES = 64 * MB;
/** A turn's patch, which travels as one string. */
export const MAX_PATCH_BYTES = 128 * MB;
/** `.turnwise.json` and `settings.json`. */
export const MAX_CONFIG_BYTES = MB;
/** Objects and lists inside one another, in JSON with comments. Its parser recurses. */
export const MAX_NESTING = 100;
export const MAX_PROMPT_LENGTH = 100_000;

export const megabytes = (bytes: number) => `${bytes / MB} MB`;

/** `what` opens the refusal: "A name". */
export const textUpTo = (most: number, what: string) =>
  z.string().max(most, `${what} can have at most ${most.toLocaleString('en')} characters.`);

/** The system would cut the text at a NUL, and so act on something else than was asked. */
const forTheSystem = (most: number, what: string) =>
  textUpTo(most, what).regex(/^[^\0]*$/, `${what} cannot hold a NUL character.`);

export const pathText = forTheSystem(4096, 'A path');
export const refText = forTheSystem(1000, 'A branch');
export const argumentText = forTheSystem(MAX_PROMPT_LENGTH, 'An argument');

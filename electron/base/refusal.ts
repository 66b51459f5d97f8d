/** An error written for the user: what happened, and what to do next. Any other error is a fault in Turnwise. */
export class Refusal extends Error {}

const FULL_DISK = /\bENOSPC: no space left on device, \w+( '[^']*'| ->)*\.?/g;

/** An error's message, with words in the place of Node's code for a full disk. */
export const messageOf = (error: unknown) =>
  (error instanceof Error ? error.message : String(error)).replace(FULL_DISK, 'the disk is full.');

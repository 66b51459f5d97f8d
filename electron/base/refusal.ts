/** An error written for the user: what happened, and what to do next. Any other error is a fault in Turnwise. */
export class Refusal extends Error {}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

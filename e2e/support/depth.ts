/** .ci/full sets this. Without it, the slowest tests take a sample, so that `npm test` stays quick. */
export const FULL = !!process.env.TURNWISE_FULL;

/** How often a slow property runs. */
export const runCount = (quick: number, full: number) => (FULL ? full : quick);

/** For a slow test whose cases are variants of one scenario. */
export const firstUnlessFull = <Case>(cases: Case[]) => (FULL ? cases : cases.slice(0, 1));

export const LEAST_KEY_LENGTH = 20;
const RUN = new RegExp(`[\\w+-]{${LEAST_KEY_LENGTH},200}`, 'g');
const COMMIT = /^[0-9a-f]{40}$/;

/** What stands in the place of a key or a password. */
export const HIDDEN = '[hidden]';

/** A name in words has its digits in a run or two. */
const looksRandom = (run: string) => (run.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3;

/** The runs of characters that look like a key or a token, or that are `among` some known ones. */
export const keysIn = (text: string, among?: Set<string>): string[] =>
  (text.match(RUN) ?? []).filter((run) => (among ? among.has(run) : looksRandom(run)));

/** For a prompt that is to name a branch or describe a commit, which others will see. */
export const withoutKeys = (text: string): string =>
  text.replace(RUN, (run) => (looksRandom(run) && !COMMIT.test(run) ? HIDDEN : run));

/** Runs that the search has no need of are spent, up to this many in all, on doubting an answer that is not confirmed. */
const RUN_BUDGET = 9;

/** One state of the folder. The first is the session's start, the last is the present, and neighbours differ. */
export interface FolderState {
  /** Equal files have equal contents. */
  content: string;
  /** A turn led to it. */
  byTurn: boolean;
}

export interface SearchInput {
  steps: FolderState[];
  /** Whether the check passed, by content, in the session's own folder. That guides the search, and proves nothing. */
  recorded: ReadonlyMap<string, boolean>;
  /** Runs the check in the scratch folder. */
  passes(content: string): Promise<boolean>;
  /** The present content with the turn of a step undone. Null if that conflicts. */
  without(step: number): Promise<string | null>;
  /** The later steps that are known to take back some of a step. */
  reversals(step: number): number[];
}

export type SearchResult =
  | { kind: 'passes-now' }
  | { kind: 'never-passed'; everywhere: boolean }
  /** `control` passed once, and fails now. */
  | { kind: 'scratch'; control: string }
  | { kind: 'since'; step: number; without: 'passes' | 'fails' | 'conflicts' | null };

/**
 * The step to try when the first failing one is among `from` to `to`. Blaming a turn takes one more run than blaming
 * anything else, so all that lies between two turns counts as one suspect until only that is left.
 */
function middle(steps: FolderState[], from: number, to: number): number {
  const cuts = [];
  for (let step = from; step < to; step++) if (steps[step]!.byTurn || steps[step + 1]!.byTurn) cuts.push(step);
  return cuts[(cuts.length - 1) >> 1] ?? (from + to) >> 1;
}

/** The middle of the longest stretch after `step` of which nothing is known. */
function leastKnown(results: (boolean | undefined)[], step: number): number | undefined {
  let [longest, end, length] = [0, 0, 0];
  for (let index = step + 1; index < results.length; index++) {
    length = results[index] === undefined ? length + 1 : 0;
    if (length > 0 && length >= longest) [longest, end] = [length, index];
  }
  return longest > 0 ? end - (longest >> 1) : undefined;
}

/** Finds the step since which the check has failed. It touches nothing but through `subject`. */
export async function search(subject: SearchInput): Promise<SearchResult> {
  const { steps, recorded } = subject;
  const ran = new Map<string, boolean>();
  const known = (content: string) => ran.get(content) ?? recorded.get(content);
  const results = () => steps.map(({ content }) => known(content));
  const run = async (content: string) => ran.set(content, await subject.passes(content)).get(content)!;
  const passes = async (content: string) => known(content) ?? run(content);

  async function firstFailing() {
    for (;;) {
      const from = results().lastIndexOf(true) + 1;
      const to = results().indexOf(false, from);
      if (from === to) return to;
      await run(steps[middle(steps, from, to)]!.content);
    }
  }

  /** A recorded result says nothing of today's ignored files. */
  const passesToday = async (content: string) => ran.get(content) ?? run(content);

  async function tryWithout(step: number) {
    if (!steps[step]!.byTurn) return null;
    const content = await subject.without(step);
    return content === null ? 'conflicts' : (await passesToday(content)) ? 'passes' : 'fails';
  }

  /** Halving assumes that a check stays broken, but it may have been mended and broken again. */
  async function passedAfter(step: number) {
    for (const later of subject.reversals(step)) if (await passes(steps[later]!.content)) return true;
    while (ran.size < RUN_BUDGET) {
      const later = leastKnown(results(), step);
      if (later === undefined) break;
      if (await run(steps[later]!.content)) return true;
    }
    return false;
  }

  await passes(steps.at(-1)!.content);
  for (;;) {
    if (results().at(-1)) return { kind: 'passes-now' };
    const step = await firstFailing();
    // A step is to blame only if, today, its files fail and those before it pass.
    if (await passesToday(steps[step]!.content)) continue;
    const passedBefore = step > 0 && (await passesToday(steps[step - 1]!.content));
    const without = await tryWithout(step);
    // Older files may not work with today's packages. Then the present ones, with it and without, are the two sides.
    if (step > 0 && !passedBefore) {
      if (without !== 'passes') return { kind: 'scratch', control: steps[step - 1]!.content };
      await passesToday(steps.at(-1)!.content);
    }
    // The files without the turn may be those of a later step.
    if (results().lastIndexOf(true) > step) continue;
    if (without !== 'passes' && (await passedAfter(step))) continue;
    return step > 0
      ? { kind: 'since', step, without }
      : { kind: 'never-passed', everywhere: !results().includes(undefined) };
  }
}

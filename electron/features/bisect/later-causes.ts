import { search, type FolderState } from './search';

/** Each takes a search of its own. */
const MOST_CAUSES = 5;

export interface ReducedHistory {
  steps: FolderState[];
  /** Runs the check on a step's files with some earlier steps undone. Null if undoing those conflicts. */
  passesWithout(step: number, undone: number[]): Promise<boolean | null>;
}

class Conflict extends Error {}

/** The steps after `first` that break the check too. Each is found in the history with those before it taken out. */
export async function laterCauses(history: ReducedHistory, first: number): Promise<number[]> {
  const found = [first];
  const ran = async (content: string) => {
    const passes = await history.passesWithout(Number(content), found);
    if (passes === null) throw new Conflict();
    return passes;
  };
  while (found.length < MOST_CAUSES && history.steps[found.at(-1)!]!.byTurn) {
    const from = found.at(-1)!;
    const steps = history.steps.slice(from).map(({ byTurn }, index) => ({ byTurn, content: String(from + index) }));
    const answer = await search({
      steps,
      // Without its own turn, the first of these is the step before it, which passed.
      recorded: new Map([[String(from), true]]),
      passes: (content) => (content === String(from) ? Promise.resolve(true) : ran(content)),
      without: async () => null,
      reversals: () => [],
    }).catch((error) => (error instanceof Conflict ? null : Promise.reject(error)));
    if (answer?.kind !== 'since') break;
    found.push(from + answer.step);
  }
  return found.slice(1);
}

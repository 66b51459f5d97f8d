import type { Cause } from '../../../shared/bisect';
import type { CheckHistory } from './history';
import { search, type FolderState, type SearchResult } from './search';
import type { TriedStates } from './tried-states';

/** Each takes a search of its own. */
const MOST_CAUSES = 5;

class Conflict extends Error {}

/** Names the first cause that is not undone, and those after it. `shown` is the content on which that one fails. */
export async function nameCauses(
  history: CheckHistory,
  states: TriedStates,
  { step, without }: SearchResult & { kind: 'since' },
): Promise<[found: Cause, shown: string]> {
  const { steps } = history;
  const all = [step, ...(without === 'fails' ? await laterCauses(steps, states, step) : [])];
  const [first = step, ...others] = all.filter((cause) => !history.isUndone(cause));
  let shown = steps[first]!.content;
  if (first !== step) {
    shown = (await states.without(all.slice(0, all.indexOf(first)), first)) ?? shown;
    const passes = steps[first]!.byTurn ? await states.passesWithout([first]) : null;
    without = passes === null ? 'conflicts' : passes ? 'passes' : 'fails';
  }
  const cause = await history.blame(first, without ?? 'conflicts');
  const laterTurns = others.map((one) => steps[one]!.origin!.author).filter((author) => typeof author === 'number');
  return [cause.cause === 'turn' ? { ...cause, laterTurns } : cause, shown];
}

/** The steps after `first` that break the check too. Each is found in the history with those before it taken out. */
async function laterCauses(all: FolderState[], states: TriedStates, first: number): Promise<number[]> {
  const found = [first];
  const ran = async (content: string) => {
    const passes = await states.passesWithout(found, Number(content));
    if (passes === null) throw new Conflict();
    return passes;
  };
  while (found.length < MOST_CAUSES && all[found.at(-1)!]!.byTurn) {
    const from = found.at(-1)!;
    const steps = all.slice(from).map(({ byTurn }, index) => ({ byTurn, content: String(from + index) }));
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

import type { LandedFile, LandRequest } from '../../../../shared/landing';
import type { LandingContext } from '../work/context';
import { contributing } from '../work/contributing';
import type { LandableTurn } from '../work/landable-turns';
import type { LandingRow } from '../work/rows';

interface Ground {
  /** The last landing that the branch has, and those that it has reverted. */
  last: LandingRow | undefined;
  reverted: LandingRow[];
  /** The turns that it has from sessions that brought them over. */
  picked: number[];
  /** What lands, what could have been chosen, and what was not. */
  files: LandedFile[];
  choosable: LandedFile[];
  unselected: LandedFile[];
  /** The branch may have turns that no landing tells of, as after a push by hand. */
  hasOthers: boolean;
}

function touches(changes: LandedFile[]) {
  const names = new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]));
  return (turn: LandableTurn) => turn.files.some((file) => names.has(file));
}

/** Sorts a session's turns by what a landing does with them. */
export async function planTurns(
  context: LandingContext,
  turns: LandableTurn[],
  request: Pick<LandRequest, 'only' | 'turns'>,
  { last, reverted, picked, files, choosable, unselected, hasOthers }: Ground,
) {
  const { session } = context;
  const landings = await context.allLandings();
  const again = reverted.flatMap(({ at, turns }) => {
    const before = landings.findLast((one) => one.at < at && !one.undone);
    return turns.filter((turn) => !before?.turns.includes(turn));
  });
  const landed = new Set([...(last?.turns.filter((n) => !again.includes(n)) ?? []), ...picked]);
  // The branch may have a turn that was brought over from the session in which it ran.
  const isNew = touches((request.only ?? request.turns) ? choosable : files);
  const unlanded = turns.filter((turn) => !landed.has(turn.n) && (!turn.broughtFrom || turn.undone || isNew(turn)));
  const standing = await contributing(session, unlanded, (request.only ?? request.turns) ? choosable : files);
  const isChosen = ({ n }: LandableTurn) => request.turns?.includes(n) ?? true;
  const isLeft = request.only ? touches(unselected) : () => false;
  return {
    /** Those that can be chosen, those that land now, and the landed ones that have since been undone. */
    standing,
    pending: standing.filter(isChosen).filter(request.only || hasOthers ? touches(files) : () => true),
    takenBack: turns.filter(({ n, undone, files }) => undone && landed.has(n) && files.length > 0),
    landedAfterwards: turns.filter((turn) => !turn.undone && (landed.has(turn.n) || (isChosen(turn) && !isLeft(turn)))),
  };
}

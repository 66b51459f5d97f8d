import type { UserGit } from '../../../git';
import type { LandingContext } from '../work/context';
import { holds, lastLanding, sharedHistory } from './holds';
import type { InheritedLanding, LandingRow } from '../work/rows';
import { mergeTrees } from '../repository/trees';

/**
 * All that a branch has of a session, as one landing: its own last one, with what its relatives have landed since. That
 * keeps the number of its own, or 0. `through` lists the others.
 */
export async function landedSoFar(git: UserGit, tip: string, context: LandingContext, reverted: LandingRow[]) {
  const own = await lastLanding(git, tip, context.landings);
  let last: (LandingRow & { upTo: number }) | undefined = own && { ...own, upTo: own.at };
  const through: InheritedLanding[] = [];
  for (const landing of await context.inheritedLandings()) {
    // Its own landing has built on the earlier ones.
    if (landing.at < (own?.at ?? 0) || landing.undone || reverted.includes(landing)) continue;
    if (!(await holds(git, tip, landing))) continue;
    const known = last?.turns ?? [];
    const turns = landing.turns.filter((turn) => !known.includes(turn));
    if (!last || (landing.upTo >= last.upTo && landing.afterTurn >= last.afterTurn)) last = landing;
    else if (turns.length > 0) {
      const history = await sharedHistory(git, tip, landing.heads);
      const both = history && (await mergeTrees(git, history.tree, last.tree, landing.tree));
      if (!both || both.conflicts.length > 0) continue;
      const afterTurn = Math.max(last.afterTurn, landing.afterTurn);
      last = {
        ...landing,
        tree: both.tree,
        heads: last.heads,
        upTo: last.upTo,
        turns: [...known, ...turns],
        afterTurn,
      };
    }
    if (turns.length > 0) through.push({ ...landing, turns });
  }
  return { last: last && { ...last, n: own?.n ?? 0 }, through };
}

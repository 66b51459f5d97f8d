// A squash hides from git that the base has a fork's inherited work. The fork's own changes to that work would then
// conflict, or be passed over. So the landings of its parent count as the fork's, as far as the two share them.
import { ancestorsOf } from '../../base/byte-paths';
import { MODE } from '../../snapshots';
import { forkRowOf, type ForkRow } from '../forks';
import type { LandingContext } from './context';
import { asAdded } from './history';
import { landingsTable, type LandingRow } from './rows';
import { editTree, listTree, type Files } from './trees';

/** Oldest first. A session that is no fork has none. */
export async function inheritedLandings(context: LandingContext): Promise<LandingRow[]> {
  const { database } = context.session.context;
  const inherited: LandingRow[] = [];
  // A fork may be cut within the turns that its parent has inherited.
  let cut: ForkRow | undefined;
  for (let fork = forkRowOf(database, context.session.row.id); fork; fork = forkRowOf(database, fork.parentId)) {
    if (!cut || fork.cutAt < cut.cutAt) cut = fork;
    const { cutAt, turns } = cut;
    const shared = context.session.timeline
      .turns()
      .filter(({ n, undone }) => n <= turns && !undone)
      .map(({ n }) => n);
    for (const landing of database.table(landingsTable).select({ sessionId: fork.parentId })) {
      const hasCut = turns > 0 && landing.afterTurn >= turns && shared.every((n) => landing.turns.includes(n));
      const state = landing.at < cutAt ? landing : hasCut && (await stateAt(context, cut));
      if (state)
        inherited.push({
          ...landing,
          ...state,
          turns: landing.turns.filter((n) => Number(n) <= turns),
          afterTurn: Math.min(landing.afterTurn, turns),
        });
    }
  }
  return inherited.sort((a, b) => a.at - b.at);
}

/** The files at a cut, as a tree of the user's repository. Null once the snapshots cannot tell. */
async function stateAt(context: LandingContext, { snapshot }: ForkRow) {
  const { git, session } = context;
  if (session.row.expired || !session.row.first) return null;
  const read = await (await session.store()).edits(session.row.first, snapshot).catch(() => null);
  const head = read?.position.head && (await git.resolve(read.position.head));
  if (!read || !head) return null;
  const [committed, files]: [Files, Files] = [await listTree(git, head), new Map()];
  for (const { path, after } of read.edits.values()) {
    if (ancestorsOf(path).some((folder) => committed.get(folder)?.mode === MODE.submodule)) continue;
    files.set(path, after && (await asAdded(context, path, after)));
  }
  return { tree: await editTree(git, head, files), heads: [head] };
}

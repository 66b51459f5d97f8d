// Another session may have brought one of this session's turns over, and landed it. Git cannot tell, so the turn would
// be listed again, and would conflict with what that session went on to do to its lines.
import { toText } from '../../../base/byte-paths';
import type { Edit, UserGit } from '../../../git';
import { originOf } from '../../../sessions';
import { relativesOf } from '../../forks';
import type { LandingContext } from '../work/context';
import { holds } from './holds';
import { landedPicksTable, landingsTable, type LandedPick } from '../work/rows';
import { applyEdits, hasEdits, listTree, reversed } from '../repository/trees';

/** Oldest turn first. One that is undone here was moved, and this session must not take it off the base. */
export function findLandedPicks({ session }: LandingContext): (LandedPick & { files: string[] })[] {
  const { database } = session.context;
  const family = new Set([session.row.id, ...relativesOf(session).map(({ sessionId }) => sessionId)]);
  return [...family]
    .flatMap((sessionId) => database.table(landedPicksTable).select({ sessionId }))
    .flatMap(({ sessionId, pick }) => {
      const [turn] = session.timeline.turns({ n: pick.turn });
      if (!turn || turn.undone || turn.partlyUndone.length > 0 || originOf(session, turn.n).sessionId !== sessionId)
        return [];
      // While its session lives, a landing is kept up to date.
      const key = { sessionId: pick.landing.sessionId, n: pick.landing.n };
      const [landing = pick.landing] = database.table(landingsTable).select(key);
      return landing.undone ? [] : { ...pick, landing, files: turn.files };
    })
    .sort((a, b) => a.turn - b.turn);
}

/**
 * Adds what `tip` has of the picks to the base of a merge, and lists those that it has whole. In doubt a change does not
 * count, which can lead to a conflict but loses nothing.
 */
export async function withLandedPicks(
  git: UserGit,
  picks: ReturnType<typeof findLandedPicks>,
  { common, fork, tip, work }: Record<'common' | 'fork' | 'tip' | 'work', string>,
) {
  const picked: LandedPick[] = [];
  for (const pick of picks) {
    if (picked.some(({ turn }) => turn === pick.turn) || !(await holds(git, tip, pick.landing))) continue;
    // What settled a conflict is the other session's, and must not look like something that this one took out.
    const edits = pick.whole ? pick.edits : await heldBy(git, work, pick.edits);
    if ((await heldBy(git, tip, reversed(edits))).length > 0) continue;
    // After an update from the base, the fork itself has the landing.
    if (!(await holds(git, fork, pick.landing))) {
      const { tree, failed } = await applyEdits(git, common, edits);
      // It builds on a turn that has not landed.
      if (failed) continue;
      common = tree;
    }
    const paths = new Set(edits.map(({ path }) => toText(path)));
    if (pick.whole ?? pick.files.every((file) => paths.has(file))) picked.push(pick);
  }
  return { common, picked };
}

async function heldBy(git: UserGit, tree: string, edits: Edit[]) {
  const [files, held] = [await listTree(git, tree), [] as Edit[]];
  for (const edit of edits) if (await hasEdits(git, files, [edit])) held.push(edit);
  return held;
}

import type { UndoLandingResult } from '../../../shared/landing';
import { listPaths } from '../../base/byte-paths';
import { Refusal } from '../../base/refusal';
import { refsBesides } from '../../git';
import type { LandingContext } from './work/context';
import { viewOf } from './land';
import { holds } from './target/holds';
import { landingsTable } from './work/rows';
import { localBranch } from './target/target';
import { listFiles, mergeTrees } from './repository/trees';

/** Takes the session's last local landing off its branch. The session still has the work, and can land it again. */
export async function undoLanding(context: LandingContext, dryRun: boolean): Promise<UndoLandingResult> {
  const { main } = context;
  const landing = context.landings.findLast(({ undone, pushed }) => !undone && !pushed);
  if (!landing) {
    const pushed = context.landings.some((one) => one.pushed) ? ' A pull request is closed on its forge.' : '';
    throw new Refusal(`This session has no local landing to undo.${pushed}`);
  }
  const { sessionId, n, branch: into, head: commit, before, subject } = landing;
  const tip = (await localBranch(main, into))?.tip;
  if (!tip || !(await main.resolve(commit)) || !(await holds(main, tip, landing))) {
    throw new Refusal(`${into} no longer holds the landing “${subject}”, so there is nothing to undo.`);
  }

  const { tree, conflicts } = await mergeTrees(main, commit, tip, before);
  if (conflicts.length > 0) {
    throw new Refusal(
      `Later commits on ${into} changed the same lines of ${listPaths(conflicts)}. Undo those first, or use \`git revert\`.`,
    );
  }
  const made = await main.countCommits(commit, [before]);
  // Another branch that holds the landing would bring it back after a reset.
  const shared = (await main.countCommits(commit, [before, ...refsBesides(into)])) < made;
  const how = tip === commit && !shared ? 'reset' : 'revert';
  const files = await listFiles(main, tip, tree);
  await context.requireMovable(into, tip, tree);
  if (dryRun) return { status: 'preview', how, landing: viewOf(landing), files };

  const message = `Revert "${subject}"\n\nThis reverts ${made === 1 ? 'commit ' : `the commits ${before}..`}${commit}.`;
  // With no files to change, the user has already reverted it by hand.
  const commitRevert = () =>
    files.length > 0 ? context.inTempRepository(into, tip, (temp) => temp.commit(tree, message)) : tip;
  const revert = how === 'revert' ? await commitRevert() : null;
  const move = { branch: into, from: tip, to: revert ?? before, undoes: { n, revert } };
  await context.moveBranch(move, `turnwise: undo landing of ${context.session.row.name}`);
  context.session.context.database.table(landingsTable).update({ sessionId, n }, { undone: true, revert });
  await context.keep(n, null);
  return { status: 'done', how, landing: viewOf({ ...landing, undone: true }), files };
}

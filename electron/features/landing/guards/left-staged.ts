import { toText, type BytePath } from '../../../base/byte-paths';
import { parseEdits } from '../../../git';
import { MODE } from '../../../snapshots';
import { findSaved, workBranchOf } from '../../../worktrees';
import type { LandingContext } from '../work/context';
import { diffTrees, hasEdits, type Files } from '../repository/trees';

/** The files with a staged change that the session lacks. In a file that a turn changed, it is a draft that was edited or undone. */
export async function findLeftStaged(context: LandingContext, work: Files): Promise<BytePath[]> {
  const left: BytePath[] = [];
  const inTurns = new Set(context.session.timeline.turnSpans().flatMap(({ files }) => files));
  for (const edit of await stagedEdits(context)) {
    if (!edit.after || edit.after.mode === MODE.submodule || inTurns.has(toText(edit.path))) continue;
    if (!(await hasEdits(context.git, work, [edit]))) left.push(edit.path);
  }
  return left;
}

async function stagedEdits({ git, present, session }: LandingContext) {
  const options = ['--cached', '-z', '--no-renames', '--ita-invisible-in-index', '--diff-filter=AMT'];
  if (present) return parseEdits(await git.fields(['diff-index', ...options, 'HEAD', '--']));
  const branch = await workBranchOf(git, session);
  const staged = branch && (await findSaved(git, session, branch))?.staged;
  return staged ? diffTrees(git, `${staged}^`, staged) : [];
}

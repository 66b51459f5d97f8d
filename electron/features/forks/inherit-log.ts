// A restore reads a branch's log, to tell the session's own commits from those that came in, and a new name from a
// switch. So a fork's branch gets the log of its parent's, up to the cut.
import { toText } from '../../base/byte-paths';
import { readReflog, type UserGit } from '../../git';
import type { LockedSession } from '../../sessions';
import { FORKED_FROM, formerNames } from '../../snapshots';
import type { Cut } from './cut';

const MOST_ENTRIES = 500;

export async function inheritLog(fork: LockedSession, { parent, snapshot, turns }: Cut): Promise<void> {
  const [git, store] = [await fork.git(), await fork.store()];
  const branchAt = async (id: string) => {
    const { branch } = (await store.edits(id, id)).position;
    return branch ? [toText(branch)] : [];
  };
  const [head, then] = [(await git.resolve('HEAD'))!, await branchAt(snapshot)];
  const namesIn = (log: { action: string }[]) => formerNames(log.map(({ action }) => action));
  const present = await readReflog(git, `refs/heads/${parent.row.branch}`);
  const log = then[0] && !namesIn(present).includes(then[0]) ? await readReflog(git, then[0]) : present;
  const upToCut = log.findIndex(({ commit }) => commit === head);

  // Without a log, as when the parent's branch has been deleted, the snapshots and the commits must tell.
  const older =
    upToCut < 0 ? await Promise.all(turns.flatMap(({ pre }) => (pre ? branchAt(pre) : []))) : [namesIn(log)];
  const moves =
    upToCut < 0 ? await guessMoves(git, head, parent.row) : log.slice(upToCut, upToCut + MOST_ENTRIES).toReversed();
  const ref = `refs/heads/${fork.row.branch}`;
  const [first = { commit: head }, ...later] = moves;
  await git.run(['update-ref', '-d', ref, head]);
  await git.run([
    'update-ref',
    '--create-reflog',
    '-m',
    [FORKED_FROM, ...new Set([...then, ...older.flat()])].join(' '),
    ref,
    first.commit,
  ]);
  for (const { action, commits } of runsOf(later)) {
    const input = commits.map((commit) => `start\nupdate ${ref} ${commit}\ncommit\n`).join('');
    await git.run(['update-ref', '-m', action, '--stdin'], { input });
  }
}

/** One call of git can write many entries, but all with one text. So a commit's entry goes without its subject. */
function runsOf(moves: { commit: string; action: string }[]) {
  const runs: { action: string; commits: string[] }[] = [];
  for (const move of moves) {
    const action = /^commit\b/.test(move.action) ? 'commit: inherited' : move.action || 'moved';
    if (runs.at(-1)?.action !== action) runs.push({ action, commits: [] });
    runs.at(-1)!.commits.push(move.commit);
  }
  return runs;
}

/** A commit that neither the base nor a remote's base has is taken for the session's own. */
async function guessMoves(git: UserGit, head: string, { baseCommit, baseBranch }: Cut['parent']['row']) {
  const line = (others: string[]) =>
    git.lines([
      'rev-list',
      '--first-parent',
      '--ignore-missing',
      `-${MOST_ENTRIES}`,
      head,
      '--not',
      baseCommit,
      ...others,
      '--',
    ]);
  const own = await line(baseBranch ? [baseBranch, `--remotes=*/${baseBranch}`] : []);
  const moves = (await line([])).map((commit) => ({
    commit,
    action: own.includes(commit) ? 'commit: inherited' : 'merge: inherited',
  }));
  const start = moves.length > 0 && (await git.resolve(`${moves.at(-1)!.commit}^`));
  return [...moves, ...(start ? [{ commit: start, action: '' }] : [])].toReversed();
}

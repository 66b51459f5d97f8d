import type { NotCovered } from '../../shared/snapshots';
import { UserGit } from '../git';
import { findPipe, gitDirsOf, QUICK } from '../snapshots';
import { asUnknown } from './other-worktrees';

async function ask(root: string, args: string[], input?: string): Promise<string[] | null> {
  if (findPipe(gitDirsOf(root))) return null;
  return UserGit.reader(root)
    .lines(args, { ...QUICK, input })
    .catch(asUnknown);
}

/** A repository's branches, tags and stashes, each as its commit and its name. Null if git cannot tell. */
export async function listRefs(root: string): Promise<string[] | null> {
  const refs = await ask(root, [
    'for-each-ref',
    '--format=%(objectname) %(refname)',
    'refs/heads',
    'refs/tags',
    'refs/stash',
  ]);
  if (!refs?.some((line) => line.endsWith(' refs/stash'))) return refs;
  const stashes = await ask(root, ['rev-list', '--walk-reflogs', 'refs/stash', '--']);
  return stashes && [...new Set([...refs, ...stashes.map((id) => `${id} refs/stash`)])];
}

/** Those of `before` that are gone, and whose commit no other ref reaches. */
export async function deletedRefs(root: string, before: string[]): Promise<NotCovered[]> {
  const now = (await listRefs(root)) ?? before;
  // Stashes share a name, and a branch may move.
  const keyOf = (line: string) => (line.endsWith(' refs/stash') ? line : line.slice(line.indexOf(' ')));
  const left = new Set(now.map(keyOf));
  const gone = before.filter((line) => !left.has(keyOf(line))).map((line) => line.split(' ') as [string, string]);
  if (gone.length === 0) return [];
  const input = gone.map(([id]) => `${id}\n`).join('');
  const unreached = new Set(await ask(root, ['rev-list', '--ignore-missing', '--stdin', '--not', '--all'], input));
  return gone.flatMap(([commit, path]) => (unreached.has(commit) ? { path, reason: 'deleted-ref', commit } : []));
}

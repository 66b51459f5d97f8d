import type { NotCovered } from '../../shared/snapshots';
import { toText } from '../base/byte-paths';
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

/** A stash whose files the turn all changed was popped, and shows in its diff. */
async function wasPopped(root: string, stash: string, changed: () => Promise<string[]>): Promise<boolean> {
  const args = ['stash', 'show', '--include-untracked', '--name-only', '--no-renames', '-z', stash];
  const files = await UserGit.reader(root).fields(args, QUICK).catch(asUnknown);
  const inDiff = new Set(await changed());
  return !!files?.every((file) => inDiff.has(toText(file)));
}

/** Those of `before` that are gone, and whose commit no other ref reaches. `changed` gives the files of the turn's diff. */
export async function deletedRefs(
  root: string,
  before: string[],
  changed: () => Promise<string[]>,
): Promise<NotCovered[]> {
  const now = (await listRefs(root)) ?? before;
  // Stashes share a name, and a branch may move.
  const keyOf = (line: string) => (line.endsWith(' refs/stash') ? line : line.slice(line.indexOf(' ')));
  const left = new Set(now.map(keyOf));
  const gone = before.filter((line) => !left.has(keyOf(line))).map((line) => line.split(' ') as [string, string]);
  if (gone.length === 0) return [];
  const input = gone.map(([id]) => `${id}\n`).join('');
  const unreached = new Set(await ask(root, ['rev-list', '--ignore-missing', '--stdin', '--not', '--all'], input));
  const found: NotCovered[] = [];
  for (const [commit, path] of gone.filter(([id]) => unreached.has(id))) {
    if (path !== 'refs/stash' || !(await wasPopped(root, commit, changed)))
      found.push({ path, reason: 'deleted-ref', commit });
  }
  return found;
}

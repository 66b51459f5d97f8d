import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { NotCovered } from '../../shared/snapshots';
import { toText } from '../base/byte-paths';
import { UserGit } from '../git';
import { findPipe, gitDirsOf, isStashFromElsewhere, QUICK } from '../snapshots';
import { asUnknown, changedSince } from './other-worktrees';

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

/** For each of a stash's files, whether the turn changed it. Null if git cannot tell. */
async function filesInDiff(root: string, stash: string, changed: () => Promise<string[]>) {
  const args = ['stash', 'show', '--include-untracked', '--name-only', '--no-renames', '-z', stash];
  const files = await UserGit.reader(root).fields(args, QUICK).catch(asUnknown);
  const inDiff = new Set(await changed());
  return files?.map((file) => inDiff.has(toText(file))) ?? null;
}

/** The stashes that other checkouts have made since a time. Of one that is gone again, only its loose commit tells. */
async function stashesMadeSince(root: string, since: number): Promise<string[]> {
  const { common } = gitDirsOf(root);
  if (!['refs', 'reftable'].some((dir) => changedSince(join(common, dir), since))) return [];
  let input = '';
  for (let byte = 0; byte < 256; byte++) {
    const start = byte.toString(16).padStart(2, '0');
    const dir = join(common, 'objects', start);
    for (const rest of changedSince(dir, since) ? await readdir(dir).catch(() => []) : [])
      if (/^[0-9a-f]+$/.test(rest) && changedSince(join(dir, rest), since)) input += `${start}${rest}\n`;
  }
  const args = ['log', '--no-walk', '--merges', '--ignore-missing', '--format=%H %s', '--stdin'];
  const stashes = ((input && (await ask(root, args, input))) || []).filter((line) => /^\w+ (WIP on|On) /.test(line));
  if (stashes.length === 0) return [];
  const [branch] = (await ask(root, ['branch', '--show-current'])) ?? [];
  return stashes.flatMap((line) => {
    const [id = '', ...subject] = line.split(' ');
    return isStashFromElsewhere(subject.join(' '), branch) ? `${id} refs/stash` : [];
  });
}

/**
 * The refs that are gone, and whose commit no other ref reaches: those of `before`, and stashes from `since` then.
 * `changed` gives the files of the turn's diff.
 */
export async function deletedRefs(
  root: string,
  { before, since }: { before: string[]; since: number },
  changed: () => Promise<string[]>,
): Promise<NotCovered[]> {
  const all = [...new Set([...before, ...(await stashesMadeSince(root, since))])];
  const now = (await listRefs(root)) ?? before;
  // Stashes share a name, and a branch may move.
  const keyOf = (line: string) => (line.endsWith(' refs/stash') ? line : line.slice(line.indexOf(' ')));
  const left = new Set(now.map(keyOf));
  const gone = all.filter((line) => !left.has(keyOf(line))).map((line) => line.split(' ') as [string, string]);
  if (gone.length === 0) return [];
  const input = gone.map(([id]) => `${id}\n`).join('');
  const unreached = new Set(await ask(root, ['rev-list', '--ignore-missing', '--stdin', '--not', '--all'], input));
  const found: NotCovered[] = [];
  for (const [commit, path] of gone.filter(([id]) => unreached.has(id))) {
    if (path === 'refs/stash') {
      const inDiff = await filesInDiff(root, commit, changed);
      // `pre` names a popped stash. One that came and went meanwhile matters only if it may have come here.
      if (before.includes(`${commit} ${path}`) ? inDiff?.every(Boolean) : !inDiff?.some(Boolean)) continue;
    }
    found.push({ path, reason: 'deleted-ref', commit });
  }
  return found;
}

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { NotCovered } from '../../shared/snapshots';
import { toText } from '../base/byte-paths';
import { UserGit } from '../git';
import { findPipe, gitDirsOf, isStashFromElsewhere, QUICK, unreachedAmong, type NamedCommit } from '../snapshots';
import { asUnknown, changedSince } from './other-worktrees';

async function ask(root: string, args: string[], input?: string): Promise<string[] | null> {
  if (findPipe(gitDirsOf(root))) return null;
  return UserGit.reader(root)
    .lines(args, { ...QUICK, input })
    .catch(asUnknown);
}

const STASH = 'refs/stash';

/** A repository's branches, remote ones too, its tags and stashes. Null if git cannot tell. */
export async function listRefs(root: string): Promise<NamedCommit[] | null> {
  // An annotated tag names its commit only by way of another object.
  const format = '--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end) %(refname)';
  const lines = await ask(root, ['for-each-ref', format, 'refs/heads', 'refs/remotes', 'refs/tags', STASH]);
  const refs = lines?.map((line) => line.split(' ') as [string, string]).map(([commit, ref]) => ({ commit, ref }));
  if (!refs?.some(isStash)) return refs ?? null;
  const stashes = await ask(root, ['rev-list', '--walk-reflogs', STASH, '--']);
  return stashes && [...refs, ...stashes.map((commit) => ({ commit, ref: STASH }))];
}

export const isStash = ({ ref }: NamedCommit) => ref === STASH;

/** For each of a stash's files, whether the turn changed it. Null if git cannot tell. */
async function filesInDiff(root: string, stash: string, changed: () => Promise<string[]>) {
  const args = ['stash', 'show', '--include-untracked', '--name-only', '--no-renames', '-z', stash];
  const files = await UserGit.reader(root).fields(args, QUICK).catch(asUnknown);
  const inDiff = new Set(await changed());
  return files?.map((file) => inDiff.has(toText(file))) ?? null;
}

/** The stashes that other checkouts have made since a time. Of one that is gone again, only its loose commit tells. */
async function stashesMadeSince(root: string, since: number): Promise<NamedCommit[]> {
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
    return isStashFromElsewhere(subject.join(' '), branch) ? { commit: id, ref: STASH } : [];
  });
}

/**
 * The refs that are gone, and whose commit no other ref reaches: those of `before`, and stashes from `since` then.
 * `changed` gives the files of the turn's diff.
 */
export async function deletedRefs(
  root: string,
  { before, now, since }: Record<'before' | 'now', NamedCommit[]> & { since: number },
  changed: () => Promise<string[]>,
): Promise<NotCovered[]> {
  // Stashes share a name, and a branch may move.
  const keyOf = (one: NamedCommit) => (isStash(one) ? one.commit : one.ref);
  const gone = new Map([...(await stashesMadeSince(root, since)), ...before].map((one) => [keyOf(one), one]));
  // Any fetch may prune a remote's branch.
  for (const one of [...now, ...before.filter(({ ref }) => ref.startsWith('refs/remotes/'))]) gone.delete(keyOf(one));
  const found: NotCovered[] = [];
  for (const one of (await unreachedAmong(UserGit.reader(root), [...gone.values()], QUICK).catch(asUnknown)) ?? []) {
    const { commit, ref } = one;
    if (isStash(one)) {
      const inDiff = await filesInDiff(root, commit, changed);
      // `pre` names a popped stash. One that came and went meanwhile matters only if it may have come here.
      if (before.includes(one) ? inDiff?.every(Boolean) : !inDiff?.some(Boolean)) continue;
    }
    found.push({ path: ref, reason: 'deleted-ref', commit });
  }
  return found;
}

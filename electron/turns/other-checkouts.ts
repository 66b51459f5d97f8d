// An agent can write anywhere, and the checkout that its worktree came from is the likeliest place.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { NotCovered } from '../../shared/snapshots';
import { childOf, onDisk, statOf, toText } from '../base/byte-paths';
import { nextSlice, sliceIsOver } from '../base/scheduling';
import { asAbsent, listIgnoredTops, listSubmodules, UserGit } from '../git';
import { gitDirsOf, isToolsOwn, listIgnoredFiles, QUICK, type IgnoredFile } from '../snapshots';
import { linkedWorktrees, workedInSince } from './other-worktrees';

/** A checkout's ignored files, and those of its submodules. */
export async function listIgnoredIn(git: UserGit, { signal, all }: { signal?: AbortSignal; all?: boolean } = {}) {
  const tops = await listIgnoredTops(git, signal);
  const hasSubmodules = existsSync(path.join(git.cwd, '.gitmodules'));
  for (const folder of hasSubmodules ? (await listSubmodules(git)).keys() : []) {
    const root = path.join(git.cwd, toText(folder));
    if (!existsSync(path.join(root, '.git'))) continue;
    const inside = await listIgnoredTops(git.at(root), signal).catch(asAbsent);
    tops.push(...(inside ?? []).map((one) => childOf(folder, one)));
  }
  return listIgnoredFiles(git.cwd, tops, { all });
}

/** The project's own checkout, for a session that does not record it. */
export class MainCheckout {
  #ignored?: Promise<IgnoredFile[]>;

  constructor(readonly root: string) {}

  /** As the last turn began. None if git could not list them. */
  get ignored(): Promise<IgnoredFile[]> {
    return this.#ignored ?? this.listAfter(null);
  }

  listAfter(baseline: Promise<unknown> | null): Promise<IgnoredFile[]> {
    const list = async () => {
      await baseline;
      // The key that waited for the baseline goes first.
      await nextSlice();
      return listIgnoredIn(UserGit.in(this.root), { signal: AbortSignal.timeout(QUICK.timeoutMs) });
    };
    return (this.#ignored = list().catch(() => []));
  }
}

export interface TurnEvidence {
  /** Its commands, and the paths of the files that it edited. */
  steps: string[];
  /** It changed nothing here, and no record says what it did instead. */
  isUnexplained: boolean;
}

interface OtherCheckouts {
  main: Pick<MainCheckout, 'root' | 'ignored'> | null;
  since: number;
  /** Whether a linked worktree's changes show somewhere already. */
  isAccountedFor: (root: string) => Promise<boolean>;
}

/** By the last name of its path, which `~/code/shop` and `../shop` have in common. */
function namesFolder(step: string, root: string): boolean {
  const text = step.replaceAll('\\', '/');
  const [, ...after] = text.split(`/${path.basename(root)}`);
  return after.some((rest) => !/^[\w.-]/.test(rest));
}

/**
 * What changed in the repository's other checkouts during a turn. Their owner works there too, and no change says who
 * made it, so this takes only those that the turn gives a reason to suspect.
 */
export async function changesInOtherCheckouts(
  cwd: string,
  { steps, isUnexplained }: TurnEvidence,
  { main, since, isAccountedFor }: OtherCheckouts,
): Promise<NotCovered[]> {
  if (!isUnexplained && steps.length === 0) return [];
  const elsewhere = steps.map((step) => step.replaceAll(cwd, ''));
  const isSuspect = (root: string) => isUnexplained || elsewhere.some((step) => namesFolder(step, root));
  const checkouts = [];
  for (const one of await linkedWorktrees(cwd))
    if (one.root !== main?.root && isSuspect(one.root) && !(await isAccountedFor(one.root))) checkouts.push(one);
  const found: NotCovered[] = [];
  if (main && isSuspect(main.root)) {
    checkouts.unshift({ root: main.root, gitDir: gitDirsOf(main.root).own });
    for (const { root, path: file } of await main.ignored) {
      if (sliceIsOver()) await nextSlice();
      if (!isToolsOwn(file) && !statOf(onDisk(root, file)))
        found.push({ path: path.join(root, toText(file)), reason: 'deleted-in-checkout' });
    }
  }
  for (const checkout of checkouts)
    if (await workedInSince(checkout, since)) found.push({ path: checkout.root, reason: 'other-checkout' });
  return found;
}

// An agent can write anywhere, and the checkout that its worktree came from is the likeliest place.
import path from 'node:path';
import type { NotCovered } from '../../shared/snapshots';
import { onDisk, statOf, toText } from '../base/byte-paths';
import { nextSlice, sliceIsOver } from '../base/scheduling';
import { gitDirsOf, isToolsOwn } from '../snapshots';
import type { MainCheckout } from './main-checkout';
import { linkedWorktrees, workedInSince } from './other-worktrees';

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

/** The ways to find another checkout without its name. */
const LOOKS_UP = /TURNWISE_ROOT|--git-common-dir|\bworktree +list\b/;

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
  const suspectsAll = isUnexplained || steps.some((step) => LOOKS_UP.test(step));
  const isSuspect = (root: string) => suspectsAll || elsewhere.some((step) => namesFolder(step, root));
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

import { listPaths } from '../../base/byte-paths';
import { losingLinks, returningApart } from './hard-links';
import type { FileStep, Reversal } from './plan';
import type { Stage } from './stages';

/** What a restore leaves alone, in sentences. */
export function restoreNotes({
  reversal: { pre, post, now },
  plan: { leftAlone, checkedOut, result, steps },
  mixed,
}: Stage): string[] {
  const unseen = (snapshots: Reversal['now'][], reason: string) => [
    ...new Set(snapshots.flatMap((one) => [...one.unseen].filter(([, why]) => why === reason).map(([path]) => path))),
  ];
  const ignored = [...new Set([...unseen([pre, now], 'ignored'), ...unseen([now], 'once-ignored')])];
  const tooLarge = unseen([pre, post, now], 'too-large');
  const unreadable = unseen([pre, post, now], 'unreadable');
  const others = leftAlone.filter((path) => !tooLarge.includes(path) && !unreadable.includes(path));

  const notes = [`Ignored files are not restored${ignored.length > 0 ? `: ${listPaths(ignored.sort())}` : ''}.`];
  if (tooLarge.length > 0) notes.push(`Files over the size limit are left alone: ${listPaths(tooLarge)}.`);
  if (unreadable.length > 0) notes.push(`Unreadable files are left alone: ${listPaths(unreadable)}.`);
  if (others.length > 0) notes.push(`Left alone, since a snapshot could not see them: ${listPaths(others)}.`);
  if (checkedOut.length > 0) {
    notes.push(`Left alone, since they were committed before and only not checked out: ${listPaths(checkedOut)}.`);
  }
  const apart = returningApart(pre, result, steps);
  if (apart.length > 0)
    notes.push(`Not linked again, since their hard links have changed or gone: ${listPaths(apart)}.`);
  if (mixed) notes.push('What came in by a pull, merge or rebase stays.');
  if (mixed?.length) notes.push(`So does what was done to make that fit, in ${listPaths(mixed)}.`);
  if (mixed || pre.position.head !== post.position.head) {
    notes.push('Commits stay as they are. The restored files show as uncommitted changes.');
  }
  if (pre.position.stash !== post.position.stash) notes.push('The stash stays as it is.');
  return notes;
}

export function linkNotes(root: string, steps: FileStep[]): string[] {
  const paths = losingLinks(root, steps);
  if (paths.length === 0) return [];
  return [
    `Other hard links to ${listPaths(paths)} are not restored. They keep their content, and become separate files.`,
  ];
}

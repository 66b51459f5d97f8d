import { listPaths, toBytes, withoutSlash } from '../../base/byte-paths';
import { listOtherChanges } from '../diff/other-changes';
import { directoryFinder } from '../objects/directories';
import type { Snapshot } from '../objects/snapshot';
import { fileFinder } from '../objects/trees';
import { losingLinks, returningApart } from './hard-links';
import type { FileStep, PlanContext, Reversal } from './plan';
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
  if (pre.position.stash !== post.position.stash) notes.push('The stash is not restored.');
  return notes;
}

export function linkNotes(root: string, steps: FileStep[]): string[] {
  const paths = losingLinks(root, steps);
  if (paths.length === 0) return [];
  return [
    `Other hard links to ${listPaths(paths)} are not restored. They keep their content, and become separate files.`,
  ];
}

/** Names the attributes, permissions and links that a move cannot take back. No merge of those ends in a conflict. */
export async function keptMetadataNotes({ objects, permissions }: PlanContext, stages: Stage[]): Promise<string[]> {
  const between = (from: Snapshot, to: Snapshot) => listOtherChanges(objects, permissions, [from, to]);
  const kept = new Set<string>();
  for (const { reversal, plan } of stages.filter(({ move }) => move.file === undefined && move.post !== null)) {
    const { pre, post, now } = reversal;
    const own = (await between(pre, post)).filter(({ kind }) => kind !== 'added' && kind !== 'deleted');
    if (own.length === 0) continue;
    const pathsOf = async (from: Snapshot) => new Set((await between(from, plan.result)).map(({ path }) => path));
    const [restored, differing] = [await pathsOf(now), await pathsOf(pre)];
    const [findFile, findDirectory] = [fileFinder(objects, now.files), directoryFinder(objects, permissions, now)];
    for (const { path } of own.filter((one) => !restored.has(one.path))) {
      const place = withoutSlash(toBytes(path));
      if (differing.has(path) || !((await findFile(place)) ?? (await findDirectory(place))?.bits)) kept.add(path);
    }
  }
  if (kept.size === 0) return [];
  const paths = listPaths([...kept].map(toBytes));
  return [
    `Permissions, attributes and links stay as they are where later work changed, moved or deleted the path: ${paths}.`,
  ];
}

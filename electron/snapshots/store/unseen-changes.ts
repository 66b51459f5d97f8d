import type { NotCovered } from '../../../shared/snapshots';
import { toText, withoutSlash, type BytePath } from '../../base/byte-paths';
import { isKind, looksBuilt } from '../capture/output-names';
import type { Objects } from '../objects/objects';
import { isIgnored, whyUnseen, type Snapshot } from '../objects/snapshot';
import { diffTrees, entryFinder } from '../objects/trees';
import { vanishedPaths } from '../restore/only-copy';

/** The paths that `post` ignores and `pre` did not, unless a rule that was there before simply met a new file. */
async function newlyIgnored(objects: Objects, pre: Snapshot, post: Snapshot): Promise<BytePath[]> {
  const paths = [...post.unseen.keys()].filter(
    (path) => post.unseen.get(path) === 'ignored' && !post.reproducible.has(path) && !whyUnseen(pre, path),
  );
  if (paths.length === 0) return [];
  const ruled = (await diffTrees(objects, pre.files, post.files))
    .filter(({ path, after }) => after && /(^|\/)\.gitignore$/.test(path))
    .map(({ path }) => path.slice(0, -'.gitignore'.length));
  const findBefore = entryFinder(objects, pre.files);
  const found = [];
  for (const path of paths) {
    if (ruled.some((dir) => path.startsWith(dir)) || (await findBefore(withoutSlash(path)))) found.push(path);
  }
  return found;
}

/** New ignored files that are no tool's output, such as a first `.env`. A check may read them. */
const newIgnoredFiles = (pre: Snapshot, post: Snapshot) =>
  [...post.unseen.keys()].filter(
    (path) =>
      post.unseen.get(path) === 'ignored' &&
      !(post.reproducible.has(path) || whyUnseen(pre, path)) &&
      !(path.endsWith('/') || looksBuilt(path) || isKind(path, 'log', 'transient')),
  );

/** What a span did that no diff of its snapshots shows. */
export async function unseenChanges(objects: Objects, pre: Snapshot, post: Snapshot): Promise<NotCovered[]> {
  const entries = (paths: BytePath[], reason: NotCovered['reason']) =>
    paths.map((path) => ({ path: toText(path), reason }));
  const ignored = await newlyIgnored(objects, pre, post);
  const wasSeen = new Set(ignored);
  return [
    ...(await vanishedPaths(objects, pre, post)).map((path): NotCovered => ({
      path: toText(path),
      reason: 'deleted',
      ...(!isIgnored(pre, path) && { notIgnored: true }),
    })),
    ...entries(ignored, 'ignored'),
    ...entries(
      newIgnoredFiles(pre, post).filter((path) => !wasSeen.has(path)),
      'added',
    ),
  ];
}

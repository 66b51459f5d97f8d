import type { NotCovered } from '../../shared/snapshots';
import { toText, withSlash, type BytePath } from '../base/byte-paths';
import { byFolder, findLateWrites, linksToFolder } from '../snapshots';

/** The files of installed packages that were written from `since` until now, and not by their package manager. */
export async function patchedPackages(
  root: string,
  { directories, files }: Record<'directories' | 'files', BytePath[]>,
  since: number,
): Promise<NotCovered[]> {
  const until = Date.now() + 1;
  const tops = [...directories, ...files.filter((file) => linksToFolder(root, file)).map(withSlash)];
  const writes = await findLateWrites(root, tops, { turnStarts: [since], withCaches: false });
  const patched = writes.flatMap(({ file, at }) => (at >= since && at <= until ? file : []));
  return byFolder(patched.sort()).map((path) => ({ path: toText(path), reason: 'changed' }));
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserGit } from '../git/user-git';
import { ancestorsOf, childOf, toText, type BytePath } from './paths';
import { byRepository, positionAt, type Snapshot } from './snapshot';
import { MODE } from './trees';

async function committed(root: string, head: string) {
  const [files, submodules] = [new Set<BytePath>(), new Set<BytePath>()];
  for (const record of await UserGit.reader(root).fields(['ls-tree', '-r', '-z', head], { expect: [0, 128] })) {
    (record.startsWith(MODE.submodule) ? submodules : files).add(record.slice(record.indexOf('\t') + 1));
  }
  return { files, submodules };
}

/**
 * Those of the `added` files that `pre` lacks only because they were not checked out: they lay outside a sparse
 * checkout, or in a submodule that was not initialised.
 */
export async function cameIntoView(
  root: string,
  pre: Snapshot,
  post: Snapshot,
  added: BytePath[],
): Promise<Set<BytePath>> {
  const found = new Set<BytePath>();
  for (const [dir, paths] of byRepository(pre, added)) {
    const before = positionAt(pre, dir);
    const widened = before?.sparse !== undefined && before.sparse !== positionAt(post, dir)?.sparse;
    const newRepositoryOf = (path: BytePath) => ancestorsOf(path).find((one) => post.nested.has(childOf(dir, one)));
    const repository = join(root, toText(dir));
    if (!before?.head || !(widened || paths.some(newRepositoryOf)) || !existsSync(repository)) continue;
    const { files, submodules } = await committed(repository, before.head);
    for (const path of paths) {
      if ((widened && files.has(path)) || submodules.has(newRepositoryOf(path) ?? '')) found.add(childOf(dir, path));
    }
  }
  return found;
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf, childOf, relativeTo, sliceBytes, toText, type BytePath } from '../../base/byte-paths';
import { UserGit } from '../../git';
import { byRepository, positionAt, type Snapshot } from '../objects/snapshot';
import { MODE } from '../objects/trees';

/** Gives a file as its commit would check it out. Null where the file is still that. */
type OriginalReader = (() => Promise<Buffer>) | null;

/** A commit's files, and the commits of its submodules. */
async function committed(root: string, head: string) {
  const git = UserGit.reader(root);
  const [files, submodules] = [new Set<BytePath>(), new Map<BytePath, string>()];
  for (const record of await git.fields(['ls-tree', '-r', '-z', head], { expect: [0, 128] })) {
    const path = sliceBytes(record, record.indexOf('\t') + 1);
    if (record.startsWith(MODE.submodule)) submodules.set(path, record.split(/[ \t]/)[2]!);
    else files.add(path);
  }
  const args = ['diff-index', '--name-only', '-z', '--no-renames', '--diff-filter=M', head, '--'];
  const edited = new Set(await git.fields(args, { expect: [0, 128] }));
  const read = async (path: BytePath) => (await git.run(['cat-file', '--filters', `${head}:${toText(path)}`])).output;
  return {
    files,
    submodules,
    originalOf: (path: BytePath): OriginalReader => (edited.has(path) ? () => read(path) : null),
  };
}

/**
 * Those of the `added` files that `pre` lacks only because they were not checked out: they lay outside a sparse
 * checkout, or in a submodule that was not initialised.
 */
export async function newlyCheckedOut(
  root: string,
  pre: Snapshot,
  post: Snapshot,
  added: BytePath[],
): Promise<Map<BytePath, OriginalReader>> {
  const found = new Map<BytePath, OriginalReader>();
  for (const [dir, paths] of byRepository(pre, added)) {
    const before = positionAt(pre, dir);
    const widened = before?.sparse !== undefined && before.sparse !== positionAt(post, dir)?.sparse;
    const newRepositoryOf = (path: BytePath) => ancestorsOf(path).find((one) => post.nested.has(childOf(dir, one)));
    const repository = join(root, toText(dir));
    if (!before?.head || !(widened || paths.some(newRepositoryOf)) || !existsSync(repository)) continue;
    const outer = await committed(repository, before.head);
    for (const path of paths)
      if (widened && outer.files.has(path)) found.set(childOf(dir, path), outer.originalOf(path));
    for (const [submodule, commit] of outer.submodules) {
      const inside = paths.filter((path) => newRepositoryOf(path) === submodule);
      const folder = join(repository, toText(submodule));
      const inner = inside.length > 0 && existsSync(folder) ? await committed(folder, commit) : undefined;
      for (const path of inside) {
        const own = relativeTo(submodule, path);
        // A file that the submodule's commit lacks is the span's own, unless a submodule further down holds it.
        const isNew =
          inner?.files.size && !inner.files.has(own) && !ancestorsOf(own).some((one) => inner.submodules.has(one));
        if (!isNew) found.set(childOf(dir, path), inner?.originalOf(own) ?? null);
      }
    }
  }
  return found;
}

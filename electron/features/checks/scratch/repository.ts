import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { UserGit, WITH_REF_FILES } from '../../../git';
import type { Position } from '../../../snapshots';

/**
 * Gives the scratch folder a repository of its own, so that a check can ask git about files, commits and tags. It reads
 * the user's objects, and has none of their remotes, hooks or settings.
 */
export async function lendRepository(session: string, scratch: string, { head }: Position): Promise<void> {
  const [theirs, ours] = [UserGit.reader(session), UserGit.reader(scratch)];
  const [found = '', format = ''] = await theirs.lines(['rev-parse', '--git-common-dir', '--show-object-format']);
  const common = resolve(session, found);
  // The refs are copied as one file.
  await UserGit.in(scratch)
    .with(WITH_REF_FILES)
    .run(['init', '--quiet', '--template=', `--object-format=${format}`]);
  const inside = (name: string) => join(scratch, '.git', name);
  await writeFile(inside('objects/info/alternates'), `${join(common, 'objects')}\n`);
  await writeFile(
    inside('packed-refs'),
    (await theirs.run(['for-each-ref', '--format=%(objectname) %(refname)'])).output,
  );
  await mkdir(inside('info'), { recursive: true });
  // Most repositories lack one or the other.
  await Promise.allSettled(['shallow', 'info/exclude'].map((name) => copyFile(join(common, name), inside(name))));
  // The commit may have been rewritten and pruned since.
  if (head && (await ours.run(['read-tree', head], { expect: [0, 128] })).code === 0)
    await writeFile(inside('HEAD'), `${head}\n`);
}

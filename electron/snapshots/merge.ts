import type { ObjectWriter } from './object-writer';
import { asDamage, Damaged, isObjectId, type Objects } from './objects';
import type { BytePath } from './paths';

const SIGNATURE = 'Turnwise <> 0 +0000';

/** Merges three trees inside the store. Git follows renames, and wants commits to do it. */
export async function mergeTrees(
  objects: Objects,
  writer: ObjectWriter,
  { base, ours, theirs }: { base: string; ours: string; theirs: string },
): Promise<{ tree: string } | { conflicts: BytePath[] }> {
  if (ours === base || ours === theirs) return { tree: theirs };
  if (theirs === base) return { tree: ours };

  const commit = (tree: string, parent?: string) => {
    const parentLine = parent ? `parent ${parent}\n` : '';
    const text = `tree ${tree}\n${parentLine}author ${SIGNATURE}\ncommitter ${SIGNATURE}\n\nmerge\n`;
    return writer.add('commit', Buffer.from(text));
  };
  const parent = await commit(base);
  const sides = [await commit(ours, parent), await commit(theirs, parent)];
  await writer.flush();

  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides];
  const { code, output } = await objects.git.run(args, { expect: [0, 1] }).catch(asDamage);
  const [tree = '', ...conflicts] = output.toString('latin1').split('\0').filter(Boolean);
  if (!isObjectId(tree)) throw new Damaged();
  if (code === 0) return { tree };
  // Where a file meets a directory or a link, git reports it under a name with the commit added.
  return { conflicts: [...new Set(conflicts.map((path) => path.replace(/~[0-9a-f]{40}(_\d+)?$/, '')))] };
}

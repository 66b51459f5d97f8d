import type { FileVersion } from '../../../shared/snapshots';
import { decodeBytes, sliceBytes, splitBytes, type BytePath } from '../../base/byte-paths';
import type { ObjectWriter } from '../objects/object-writer';
import { asDamage, Damaged, isObjectId, type Objects } from '../objects/objects';

const SIGNATURE = 'Turnwise <> 0 +0000';

/** Where a file meets a directory or a link, git reports it under a name with the commit added. */
const MOVED_ASIDE = /~[0-9a-f]{40}(_\d+)?$/;

/** Long enough that no line of the user's, such as an underlined heading or an old conflict, reads as a marker. */
export const MARKER_SIZE = 211;

/** A path that git could not merge. A side that lacks it is null. */
export interface Unmerged {
  path: BytePath;
  base: FileVersion | null;
  current: FileVersion | null;
  restored: FileVersion | null;
}

interface Merged {
  /** The merged tree, with conflict markers in the unmerged files. */
  tree: string;
  unmerged: Unmerged[];
  /** A path is a file on one side, and a directory or a link on the other. */
  reshaped: boolean;
}

/** Merges three trees inside the store. Git follows renames, and wants commits to do it. */
export async function mergeTrees(
  objects: Objects,
  writer: ObjectWriter,
  { base, ours, theirs }: { base: string; ours: string; theirs: string },
  { followFolders = false } = {},
): Promise<Merged> {
  if (ours === base || ours === theirs) return { tree: theirs, unmerged: [], reshaped: false };
  if (theirs === base) return { tree: ours, unmerged: [], reshaped: false };

  const commit = (tree: string, parent?: string) => {
    const parentLine = parent ? `parent ${parent}\n` : '';
    const text = `tree ${tree}\n${parentLine}author ${SIGNATURE}\ncommitter ${SIGNATURE}\n\nmerge\n`;
    return writer.add('commit', Buffer.from(text));
  };
  const parent = await commit(base);
  const sides = [await commit(ours, parent), await commit(theirs, parent)];
  await writer.flush();

  const settings = followFolders ? ['-c', 'merge.directoryRenames=conflict'] : [];
  const args = [...settings, 'merge-tree', '--write-tree', '-z', '--no-messages', ...sides];
  const { output } = await objects.git.run(args, { expect: [0, 1] }).catch(asDamage);
  const [tree = '', ...records] = splitBytes(decodeBytes(output), '\0').filter(Boolean);
  if (!isObjectId(tree)) throw new Damaged();

  const unmerged = new Map<BytePath, Unmerged>();
  for (const record of records) {
    const [mode = '', blob = '', stage] = record.split(/[ \t]/, 3);
    const path = sliceBytes(record, record.indexOf('\t') + 1).replace(MOVED_ASIDE, '') as BytePath;
    const entry = unmerged.get(path) ?? { path, base: null, current: null, restored: null };
    entry[stage === '1' ? 'base' : stage === '2' ? 'current' : 'restored'] = { blob, mode };
    unmerged.set(path, entry);
  }
  return { tree, unmerged: [...unmerged.values()], reshaped: records.some((record) => MOVED_ASIDE.test(record)) };
}

import type { FileChange } from '../../../../shared/snapshots';
import { folderOf } from '../store/diff-context';

export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  /** Null for a folder. */
  change: FileChange | null;
}

interface Item {
  parts: string[];
  change: FileChange;
}

/** The rows of the file tree, in the order of the files. Folders that hold only one folder share a row. */
export function treeRows(files: FileChange[], addDirs: string[], closed: ReadonlySet<string>): TreeRow[] {
  const rows: TreeRow[] = [];
  const add = (items: Item[], level: number, depth: number) => {
    for (let start = 0, end = 1; start < items.length; start = end++) {
      const { parts, change } = items[start]!;
      if (parts.length === level + 1) {
        rows.push({ path: change.path, name: parts[level]!, depth, change });
        continue;
      }
      const shares = (item: Item | undefined, at: number) =>
        item !== undefined && item.parts.length > at + 1 && item.parts[at] === parts[at];
      while (shares(items[end], level)) end++;
      const inside = items.slice(start, end);
      let next = level + 1;
      // An extra folder keeps a row of its own.
      while (!parts[next - 1]!.includes('/') && inside.every((item) => shares(item, next))) next++;
      const path = `${parts.slice(0, next).join('/')}/`;
      rows.push({ path, name: parts.slice(level, next).join('/'), depth, change: null });
      if (!closed.has(path)) add(inside, next, depth + 1);
    }
  };
  const items = files.map((change) => {
    const folder = folderOf(change.path, addDirs);
    return {
      change,
      parts: folder ? [folder, ...change.path.slice(folder.length + 1).split('/')] : change.path.split('/'),
    };
  });
  add(items, 0, 0);
  return rows;
}

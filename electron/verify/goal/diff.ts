import path from 'node:path';
import type { FileChange } from '../../../shared/snapshots';
import type { Store } from '../../snapshots/store';

const MAX_CHARACTERS = 60_000;
const MAX_SHOWN_FILES = 60;
const MAX_LISTED_FILES = 300;
/** Such a file is generated, and its first lines say little. */
const MAX_CHANGED_LINES = 20_000;

type Source = Pick<Store, 'changes' | 'patch' | 'extras'>;

/** The changed files, then as much of their patches as fits. Each file gets a fair share, and every cut is named. */
export async function boundedDiff(store: Source, from: string, to: string, first: Set<string>): Promise<string> {
  const changes = await store.changes(from, to);
  if (changes.length === 0) return 'No file has changed.';
  changes.sort((a, b) => Number(first.has(b.path)) - Number(first.has(a.path)));

  const patches = new Map<FileChange, string>();
  for (const change of changes.filter(isReadable).slice(0, MAX_SHOWN_FILES)) {
    patches.set(change, await patchOf(store, from, to, change.path));
  }
  const share = fairShare([...patches.values()].map(({ length }) => length));
  const shown = [...patches.values()].map((patch) =>
    patch.length > share ? `${patch.slice(0, share)}\n[cut: ${patch.length - share} more characters]\n` : patch,
  );

  const listed = changes.slice(0, MAX_LISTED_FILES).map((change) => {
    const { status, oldPath, binary, added, removed } = change;
    const patch = patches.get(change);
    const cut = patch === undefined ? ', not shown' : patch.length > share ? ', cut' : '';
    const size = binary ? 'binary' : `+${added} -${removed}`;
    return `${status} ${oldPath ? `${oldPath} -> ` : ''}${change.path} (${size}${cut})`;
  });
  if (changes.length > listed.length) listed.push(`and ${changes.length - listed.length} more files, not shown`);
  return `${listed.join('\n')}\n\n${shown.join('')}`.trimEnd();
}

const isReadable = ({ binary, added, removed }: FileChange) =>
  !binary && added + removed > 0 && added + removed <= MAX_CHANGED_LINES;

async function patchOf(store: Source, from: string, to: string, file: string): Promise<string> {
  if (!path.isAbsolute(file)) return (await store.patch(from, to, file)).toString();
  const [before, after] = await Promise.all([store.extras(from), store.extras(to)]);
  const root = [...after.keys()].find((folder) => before.has(folder) && !path.relative(folder, file).startsWith('..'));
  if (!root) return '';
  const inside = path.relative(root, file).replaceAll(path.sep, '/');
  return `In ${root}:\n${(await store.patch(before.get(root)!, after.get(root)!, inside)).toString()}`;
}

/** The length to which the longest must be cut, so that the short ones stay whole and all fit. */
function fairShare(lengths: number[]): number {
  let left = MAX_CHARACTERS;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Infinity;
}

import { prefixOf, readExtras } from '../objects/bundle';
import type { Objects } from '../objects/objects';
import type { IgnoredSource, RestoreMove } from './restore';

/** The extra folders that some moves know of. */
export async function rootsIn(objects: Objects, moves: RestoreMove[]): Promise<string[]> {
  const extras = await Promise.all(moves.map(({ pre }) => readExtras(objects, pre)));
  return [...new Set(extras.flatMap((byRoot) => [...byRoot.keys()]))];
}

/** A move as it applies to the session's own folder. Undefined if it is of one file in an extra folder. */
export function moveInMain(move: RestoreMove, roots: string[]): RestoreMove | undefined {
  const isExtra = (file = '') => roots.some((root) => file.startsWith(prefixOf(root)));
  const [gone, ignored] = [
    move.gone?.filter((file) => !isExtra(file)),
    move.ignored?.filter(({ path }) => !isExtra(path)),
  ];
  return isExtra(move.file) ? undefined : { ...move, gone, ignored };
}

/** A move as it applies to one extra folder. One whose snapshots lack the folder leaves it alone. */
export async function moveInExtra(objects: Objects, move: RestoreMove, root: string): Promise<RestoreMove | undefined> {
  const part = async (snapshot: string) => (await readExtras(objects, snapshot)).get(root);
  const [pre, post] = [await part(move.pre), move.post && (await part(move.post))];
  if (!pre || post === undefined || move.file?.startsWith(prefixOf(root)) === false) return undefined;
  const inside = (file: string) => file.slice(prefixOf(root).length);
  const gone = move.gone?.filter((file) => file.startsWith(prefixOf(root))).map(inside);
  const [ignored, parts] = [[] as IgnoredSource[], new Map<string, string>()];
  for (const { path, snapshot, ...rest } of move.ignored?.filter((one) => one.path.startsWith(prefixOf(root))) ?? []) {
    if (!parts.has(snapshot)) parts.set(snapshot, (await part(snapshot)) ?? pre);
    ignored.push({ ...rest, path: inside(path), snapshot: parts.get(snapshot)! });
  }
  const between = (await Promise.all((move.between ?? []).map(part))).flatMap((id) => id ?? []);
  return { ...move, pre, post, gone, ignored, between, file: move.file && inside(move.file) };
}

import { prefixOf, readExtras } from '../objects/bundle';
import type { Objects } from '../objects/objects';
import type { RestoreMove } from './restore';

/** The extra folders that some moves know of. */
export async function rootsIn(objects: Objects, moves: RestoreMove[]): Promise<string[]> {
  const extras = await Promise.all(moves.map(({ pre }) => readExtras(objects, pre)));
  return [...new Set(extras.flatMap((byRoot) => [...byRoot.keys()]))];
}

const prefixAmong = (roots: string[], file = '') => roots.map(prefixOf).find((prefix) => file.startsWith(prefix)) ?? '';

/** Parts the deleted files of the folder with this prefix from those of the others. */
function goneByFolder({ gone = [] }: RestoreMove, roots: string[], prefix: string) {
  const those = (isHere: boolean) =>
    gone.flatMap((file) => {
      const own = prefixAmong(roots, file);
      return (own === prefix) === isHere ? file.slice(own.length) : [];
    });
  return { gone: those(true), goneElsewhere: those(false) };
}

/** A move as it applies to the session's own folder. Undefined if it is of one file in an extra folder. */
export function moveInMain(move: RestoreMove, roots: string[]): RestoreMove | undefined {
  return prefixAmong(roots, move.file) ? undefined : { ...move, ...goneByFolder(move, roots, '') };
}

/** A move as it applies to one extra folder. One whose snapshots lack the folder leaves it alone. */
export async function moveInExtra(objects: Objects, move: RestoreMove, root: string): Promise<RestoreMove | undefined> {
  const part = async (snapshot: string) => (await readExtras(objects, snapshot)).get(root);
  const [pre, post, prefix] = [await part(move.pre), move.post && (await part(move.post)), prefixOf(root)];
  if (!pre || post === undefined || move.file?.startsWith(prefix) === false) return undefined;
  const parts = new Map<string, string | undefined>();
  for (const snapshot of new Set(move.ignored?.map((one) => one.snapshot))) parts.set(snapshot, await part(snapshot));
  return {
    ...move,
    ...goneByFolder(move, await rootsIn(objects, [move]), prefix),
    pre,
    post,
    ignored: move.ignored?.map((one) => ({ ...one, snapshot: parts.get(one.snapshot) ?? pre })),
    between: (await Promise.all((move.between ?? []).map(part))).flatMap((id) => id ?? []),
    file: move.file?.slice(prefix.length),
  };
}

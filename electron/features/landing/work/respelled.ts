// Where git ignores case, it overlooks a rename that changes nothing else, unless `git mv` made it.
import { toText, type BytePath } from '../../../base/byte-paths';
import type { UserGit } from '../../../git';
import { editIndex, editTree, listTree, pathOfStage, type Files } from '../repository/trees';
import type { LandingContext } from './context';

export type Respelled = [from: BytePath, to: BytePath];

const lower = (path: BytePath) => toText(path).toLowerCase();

/**
 * The renames that snapshots have seen, and that `snapshot` still has. The disk alone would not tell: a folder keeps its
 * spelling when a checkout brings another.
 */
export async function listRespelled({ git, session }: LandingContext, snapshot: string | null): Promise<Respelled[]> {
  if (!snapshot || (await git.text(['config', '--type=bool', '--default=false', 'core.ignoreCase'])) !== 'true')
    return [];
  const store = await session.store();
  const renames = new Map<BytePath, BytePath>();
  for (const { pre, post } of [...session.timeline.turns(), { pre: session.row.first, post: snapshot }]) {
    const edits = pre && post ? [...(await store.edits(pre, post)).edits.values()] : [];
    const gone = new Map(edits.flatMap(({ path, after }) => (after ? [] : [[lower(path), path]])));
    for (const { path, before } of edits)
      if (!before && gone.has(lower(path))) renames.set(gone.get(lower(path))!, path);
  }
  const standing: Respelled[] = [];
  const has = (path: BytePath) => store.version(snapshot, toText(path));
  for (const [from, to] of renames) if ((await has(to)) && !(await has(from))) standing.push([from, to]);
  return standing;
}

/** The edits that `git mv` would have made. Removals come first, so that git does not take a new name for the old. */
function moves(files: Files, renames: Respelled[]): Files {
  const due = renames.filter(([from, to]) => files.get(from) && !files.has(to));
  return new Map([
    ...due.map(([from]) => [from, null] as const),
    ...due.map(([from, to]) => [to, files.get(from)!] as const),
  ]);
}

export async function respellIndex(git: UserGit, renames: Respelled[]): Promise<void> {
  if (renames.length === 0) return;
  const index: Files = new Map();
  for (const record of await git.fields(['ls-files', '-z', '--stage', '-v'])) {
    const [tag, mode = '', blob = ''] = record.split(' ', 3);
    // A file in conflict, or one that is hidden from `git add`, has another tag and stays as it is.
    index.set(pathOfStage(record), tag === 'H' ? { mode, blob } : null);
  }
  await editIndex(git, moves(index, renames));
}

export const respellTree = async (git: UserGit, tree: string, renames: Respelled[]) =>
  renames.length > 0 ? editTree(git, tree, moves(await listTree(git, tree), renames)) : tree;

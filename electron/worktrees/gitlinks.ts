// A snapshot has no gitlinks. Its `.gitmodules`, its folders and where their repositories stood tell what they were.
import { childOf, ROOT, sliceBytes, toBytes, toText, type BytePath } from '../base/byte-paths';
import type { UserGit } from '../git';
import { MODE, whyUnseen, type Layout, type Store } from '../snapshots';

export const GITMODULES = toBytes('.gitmodules');

/** The commit of each submodule, by its folder. */
export type Links = Map<BytePath, string>;

/** The same, with null for a gitlink that goes. */
export type LinkChanges = Map<BytePath, string | null>;

export async function linksOf(git: UserGit, commit: string): Promise<Links> {
  const entries = await git.fields(['ls-tree', '-r', '-d', '-z', '--full-tree', commit]);
  return new Map(
    entries
      .filter((entry) => entry.startsWith(MODE.submodule))
      .map((entry) => [sliceBytes(entry, entry.indexOf('\t') + 1), entry.split(/[ \t]/)[2]!]),
  );
}

/** The submodules that a snapshot has checked out in its repository at `at`, named from there. */
export async function checkedOutIn(git: UserGit, store: Store, layout: Layout, at = ROOT): Promise<Links> {
  const links: Links = new Map();
  for (const folder of await declaredInSnapshot(git, store, layout, at)) {
    const head = layout.nested.get(childOf(at, folder))?.head;
    if (head) links.set(folder, head);
  }
  return links;
}

/** How the gitlinks of a snapshot's repository at `at` differ from those of `commit`, as far as the snapshot shows. */
export async function linkChanges(git: UserGit, commit: string, store: Store, layout: Layout, at = ROOT) {
  const [linked, checkedOut] = [await linksOf(git, commit), await checkedOutIn(git, store, layout, at)];
  const changes: LinkChanges = new Map([...checkedOut].filter(([folder, head]) => linked.get(folder) !== head));
  const others = [...linked.keys()].filter((folder) => !checkedOut.has(folder));
  if (others.length === 0) return changes;

  const { unseen } = layout;
  const isSparse = (at ? layout.nested.get(at) : layout.position)?.sparse !== undefined;
  const isAbsent = (file: BytePath) =>
    !isSparse && !whyUnseen({ unseen }, file) && !whyUnseen({ unseen }, childOf(file, '.git'));
  const declaration = childOf(at, GITMODULES);
  const before = await declaredIn(git, `--blob=${commit}:.gitmodules`);
  const now =
    layout.files.has(declaration) || isAbsent(declaration) ? await declaredInSnapshot(git, store, layout, at) : before;
  for (const folder of others) {
    const place = childOf(at, folder);
    // One that is still declared and still has a folder may just not be initialised.
    const wasDeleted = !layout.directories.has(place) && isAbsent(place);
    if (wasDeleted || (before.includes(folder) && !now.includes(folder))) changes.set(folder, null);
  }
  return changes;
}

/** Whether the history of `tips` has ever had the submodule at `commit`. */
export async function wasRecorded(git: UserGit, folder: BytePath, commit: string, tips: string[]) {
  const search = ['log', '-1', '--format=%H', `--find-object=${commit}`, '--ignore-submodules=none'];
  return (await git.text([...search, ...tips, '--', `:(literal)${toText(folder)}`], { expect: [0, 128] })) !== '';
}

/** For `git update-index --index-info`, in the repository that has `commit`. */
export const linkRecords = (changes: LinkChanges, commit: string) =>
  [...changes].map(([folder, head]) => `${head ? MODE.submodule : 0} ${head ?? '0'.repeat(commit.length)}\t${folder}`);

async function declaredInSnapshot(git: UserGit, store: Store, { files }: Layout, at: BytePath) {
  const file = files.get(childOf(at, GITMODULES));
  return file ? declaredIn(git, '--file=-', await store.bytes(file.blob)) : [];
}

async function declaredIn(git: UserGit, source: string, input?: Buffer): Promise<BytePath[]> {
  const args = ['config', source, '--no-includes', '-z', '--get-regexp', '^submodule\\..*\\.path$'];
  const { output } = await git.run(args, { input, expect: [0, 1, 128] });
  return Array.from(output.toString('latin1').matchAll(/\n([^\0]*)\0/g), ([, folder]) => folder as BytePath);
}

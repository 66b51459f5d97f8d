// What takes the place of the commits that a session began on or merged, once they are gone, as after a fresh clone.
import path from 'node:path';
import type { FileVersion } from '../../shared/snapshots';
import { ancestorsOf, type BytePath } from '../base/byte-paths';
import { Refusal } from '../base/refusal';
import { inTemporaryFolder } from '../base/temporary-folder';
import { nulSeparated, parseEdits, type UserGit } from '../git';
import { MODE, whyUnseen } from '../snapshots';
import { checkedOutIn, linkChanges, linkRecords, linksOf, type LinkChanges } from './gitlinks';
import { attributesIn, converted, filesOf } from './held';
import { incomingLinks, withIncoming, type Incoming } from './incoming';
import type { WorktreeOwner } from './owner';

const MOST_COMMITS = 500;

/** The subject of the commit that stands for the merged ones. */
export const MERGED = 'What the session merged, from lost commits';

/**
 * The nearest commit of the base. If the session is to `startThere`, what it began with besides gets a commit on top,
 * so that a landing tells that from the session's own work, as it does any commit that the base has dropped.
 */
export async function replaceBase(session: WorktreeOwner, git: UserGit, startThere: boolean): Promise<string> {
  const { first, baseCommit } = session.row;
  const nearest = await nearestBase(session, git, first);
  const store = await session.store();
  const began = startThere && first && (await store.head(first));
  if (!began || (await git.resolve(began))) return nearest;
  const links = await linkChanges(git, nearest, store, await store.layout(first));
  const tree = await inTemporaryFolder((folder) => treeOf(session, git, { snapshot: first, nearest, links }, folder));
  if (tree === (await git.treeOf(nearest))) return nearest;
  const subject = `What the session began with, from the lost commit ${baseCommit.slice(0, 7)}`;
  return git.anonymous().plainCommit(tree, [nearest], subject);
}

/** `base` with what the session has merged since: the commits that the base still has, and one for the rest. */
export async function replaceMerges(
  session: WorktreeOwner,
  git: UserGit,
  base: string,
  incoming: Incoming[],
): Promise<string> {
  const { first } = session.row;
  const store = await session.store();
  const snapshot = first && (await withIncoming(store, git, first, incoming));
  const links = incomingLinks(incoming);
  if (!first || !snapshot || (snapshot === first && links.size === 0)) return base;
  const only = new Set((await store.edits(first, snapshot)).edits.keys());
  const nearest = await nearestBase(session, git, snapshot, links);
  const parents = await git.lines(['merge-base', '--independent', base, nearest]);
  const below = parents.includes(base) ? base : nearest;
  const tree = await inTemporaryFolder((folder) =>
    treeOf(session, git, { snapshot, nearest: below, links, only }, folder),
  );
  if (parents.length === 1 && tree === (await git.treeOf(below))) return below;
  return git.anonymous().plainCommit(tree, [...new Set([below, ...parents])], MERGED);
}

interface Overlay {
  snapshot: string;
  nearest: string;
  links: LinkChanges;
  only?: Set<BytePath>;
}

/** A snapshot, or `only` some of its paths, as `git add` would have it. What it does not show stays as in `nearest`. */
async function treeOf(
  session: WorktreeOwner,
  git: UserGit,
  { snapshot, nearest, links, only }: Overlay,
  folder: string,
) {
  const counts = (file: BytePath) => only?.has(file) ?? true;
  const store = await session.store();
  const { files, unseen, position } = await store.layout(snapshot);
  const idOf = await store.repositoryIds(
    nearest,
    [...files.values()].map(({ blob }) => blob),
  );
  const committed = await filesOf(git, nearest);
  const linked = new Map([...(await linksOf(git, nearest)), ...links]);
  const differing = [...files].filter(
    ([file, { blob }]) =>
      counts(file) && idOf(blob) !== committed.get(file)?.blob && !ancestorsOf(file).some((one) => linked.get(one)),
  );
  // A fresh clone is locked, and would commit the secrets as plain text.
  const filters = await git.attributeOf(
    differing.map(([file]) => file),
    'filter',
  );
  const changed = differing.filter((_, index) => !filters[index]?.startsWith('git-crypt'));
  const blobs = await converted(
    git,
    { store, attributes: attributesIn(files) },
    idOf,
    path.join(folder, 'files'),
    changed,
  );
  const records = [...committed.keys()]
    .filter((file) => counts(file) && !files.has(file) && !whyUnseen({ unseen }, file) && position.sparse === undefined)
    .map((file) => `0 ${'0'.repeat(nearest.length)}\t${file}`);
  records.push(...linkRecords(links, nearest));
  for (const [file, { mode, blob }] of changed)
    records.push(
      `${mode} ${mode === MODE.link ? await git.writeBlob(await store.bytes(blob)) : blobs.get(file)}\t${file}`,
    );

  const apart = git.with({ GIT_INDEX_FILE: path.join(folder, 'index') });
  await apart.run(['read-tree', nearest]);
  await apart.run(['update-index', '-z', '--index-info'], { input: nulSeparated(records) });
  return apart.text(['write-tree']);
}

/** The base's commit that differs least from a snapshot, whose gitlinks are changed by `incoming`. */
async function nearestBase(
  session: WorktreeOwner,
  git: UserGit,
  snapshot: string | null,
  incoming: LinkChanges = new Map(),
): Promise<string> {
  const { baseBranch } = session.row;
  const tip = (baseBranch && (await git.resolve(baseBranch))) || (await git.resolve('HEAD'));
  if (!tip) throw new Refusal(`${git.cwd} has no commit, and a worktree must start from one. Nothing was lost.`);
  if (!snapshot) return tip;
  const store = await session.store();
  const layout = await store.layout(snapshot);
  const stored = [...layout.files];
  const idOf = await store.repositoryIds(
    tip,
    stored.map(([, { blob }]) => blob),
  );
  const files = new Map(stored.map(([path, { blob }]) => [path, idOf(blob)]));
  const committed = await filesOf(git, tip);
  for (const [folder, blob] of await linksOf(git, tip)) committed.set(folder, { mode: MODE.submodule, blob });
  const links = new Map([...(await checkedOutIn(git, store, layout)), ...incoming]);
  const matches = (path: BytePath, version?: FileVersion | null) => {
    if (version?.mode !== MODE.submodule) return !links.get(path) && version?.blob === files.get(path);
    // A submodule that is not checked out may be at any commit.
    return links.has(path) ? links.get(path) === version.blob : layout.directories.has(path);
  };
  const paths = [...files.keys(), ...links.keys(), ...committed.keys()];
  const differing = new Set(paths.filter((path) => !matches(path, committed.get(path))));
  const [, ...older] = await git.lines(['rev-list', '--first-parent', `--max-count=${MOST_COMMITS}`, tip, '--']);
  let [newer, nearest, least] = [tip, tip, differing.size];
  for (const commit of older) {
    if (least === 0) break;
    for (const { path, after } of parseEdits(
      await git.fields(['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', newer, commit]),
    )) {
      if (matches(path, after)) differing.delete(path);
      else differing.add(path);
    }
    newer = commit;
    // Of two that are as near, the older has nothing that the snapshot would take back.
    if (differing.size <= least) [nearest, least] = [commit, differing.size];
  }
  return nearest;
}

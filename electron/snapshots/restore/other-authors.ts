import { listPaths, type BytePath } from '../../base/byte-paths';
import type { Git } from '../../git';
import { filesChangedBy } from '../capture/incoming';
import type { FolderHistory } from '../history/history';
import type { Objects } from '../objects/objects';
import { readSnapshot } from '../objects/snapshot';
import { diffTrees } from '../objects/trees';
import type { Stage } from './stages';

async function commitsBetween(git: Git, from: string | null, to: string | null) {
  if (!from || !to || from === to) return [];
  const format = ['--no-commit-header', '--format=%H%x00%an %ae%x00%cn %ce%x00%at%x00%ct'];
  const lines = await git.lines(['rev-list', '--no-merges', '--ignore-missing', ...format, to, `^${from}`]);
  return lines.map((line) => {
    const [id = '', author, committer, written, committed] = line.split('\0');
    // The author and their time outlast a rebase.
    return { id, origin: `${author} ${written}`, hasOtherAuthor: author !== committer, isNew: written === committed };
  });
}

/** Why going back could revert a commit that someone else wrote. An agent may write new ones under a name of its own. */
export async function otherAuthorHazard(
  git: Git,
  objects: Objects,
  history: FolderHistory,
  { reversal: { pre, now }, plan }: Stage,
): Promise<string | undefined> {
  const crossed = await commitsBetween(git, pre.position.head, now.position.head);
  let others = crossed.filter(({ hasOtherAuthor }) => hasOtherAuthor);
  const headOf = async (id: string) => (await readSnapshot(objects, id)).position.head;
  for (const span of others.length > 0 ? await history.steps() : []) {
    if (span.by.kind !== 'turn') continue;
    const made = await commitsBetween(git, await headOf(span.pre), await headOf(span.post));
    const own = new Set(made.flatMap(({ origin, isNew }) => (isNew ? origin : [])));
    others = others.filter(({ origin }) => !own.has(origin));
  }
  if (others.length === 0) return undefined;
  const files = new Set(
    await filesChangedBy(
      git,
      others.map(({ id }) => id),
    ),
  );
  const theirs = plan.reversed.filter((path) => files.has(path));
  if (theirs.length === 0) return undefined;
  return `This restore takes back changes to ${listPaths(theirs)} that were committed here and that someone else wrote.`;
}

/** Why going back could take out what someone did in an extra folder between turns. It is their checkout, and no worktree. */
export async function otherCheckoutHazard(objects: Objects, history: FolderHistory, { move, plan }: Stage) {
  if (move.post !== null || !history.folder.isExtra) return undefined;
  const spans = await history.steps();
  const filesOf = async (id: string) => (await readSnapshot(objects, id)).files;
  const changed = new Set<BytePath>();
  for (const { pre, post, by } of spans.slice(spans.findLastIndex((span) => span.pre === move.pre))) {
    if (by.kind !== 'outside') continue;
    for (const { path } of await diffTrees(objects, await filesOf(pre), await filesOf(post))) changed.add(path);
  }
  const theirs = plan.reversed.filter((path) => changed.has(path));
  if (theirs.length === 0) return undefined;
  return `This restore takes back changes to ${listPaths(theirs)} that were made outside this session's turns. Undoing the turns keeps those.`;
}

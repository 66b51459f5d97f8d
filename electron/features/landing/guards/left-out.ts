import path from 'node:path';
import type { LandedFile, LeftOut } from '../../../../shared/landing';
import { toText, withSlash, type BytePath } from '../../../base/byte-paths';
import type { LandingContext } from '../work/context';
import { findLandedPicks } from '../target/landed-picks';
import type { SessionHistory } from '../work/history';
import { ignoredWork } from './ignored-work';
import { findLeftCommits } from './left-commits';
import { findLeftFiles, findLeftOnDisk } from './left-files';
import { findLeftMetadata, findListedMetadata } from './left-metadata';
import { findLeftInNested, findLeftInSubmodules } from './left-repositories';
import { findLeftStaged } from './left-staged';
import type { WorkingState } from '../work/working-state';
import { diffTrees, listTree, same, type Files } from '../repository/trees';

interface Landing {
  into: string;
  work: WorkingState;
  /** The base's commit, the session's files as git gave them, and the tree that lands. */
  tip: string;
  workTree: string;
  tree: string;
  /** The session's last snapshot. Null once they have expired. */
  snapshot: string | null;
  /** New files that the base ignores, and gitlinks that lead nowhere. */
  strays: BytePath[];
  dangling: BytePath[];
  /** The user knows that these stay in the session. */
  unselected: LandedFile[];
}

/** All that the session holds and that the base will lack after this landing. */
export async function findLeftOut(past: SessionHistory, landing: Landing): Promise<LeftOut[]> {
  const { context } = past;
  const { snapshot, tree, workTree } = landing;
  const [work, result] = await Promise.all([listTree(context.git, workTree), listTree(context.git, tree)]);
  const compared = { tree: workTree, work, result };
  const unselected = new Set(landing.unselected.map((file) => file.path));
  const standing = context.session.timeline.turns().filter(({ undone }) => !undone);
  const as = (kind: LeftOut['kind']) => (file: BytePath) => [file, kind] as const;
  const [differing, ignored, lost, extra, metadata, commits] = await Promise.all([
    snapshot ? findLeftFiles(context, snapshot, compared) : context.present ? findLeftOnDisk(context, compared) : [],
    standing.length > 0 ? ignoredWork(context, workTree, work, standing) : { work: [], output: [] },
    findTakenOff(context, work, result),
    snapshot ? findInExtraFolders(context, snapshot) : [],
    snapshot ? findLeftMetadata(context, snapshot, work) : findListedMetadata(context),
    findLeftCommits(past, landing),
  ]);
  const files = new Map([
    ...(await findLeftStaged(context, work)).map(as('staged')),
    ...ignored.output.map(as('build-output')),
    ...differing,
    ...[...ignored.work, ...landing.strays].map(as('ignored')),
    ...differing.filter(([, kind]) => kind === 'once-ignored'),
    ...landing.dangling.map((folder) => as('repository')(withSlash(folder))),
    ...(await findLeftInNested(context, landing.work.nested)).map((folder) => as('nested-commits')(withSlash(folder))),
    ...(await findLeftInSubmodules(context, workTree, work)).map((folder) =>
      as('submodule-commits')(withSlash(folder)),
    ),
    ...lost.filter((file) => !unselected.has(toText(file))).map(as('taken-off')),
  ]);
  const named = [...files].map(([file, kind]) => ({ kind, name: toText(file) }));
  const folders = named.flatMap(({ name }) => (name.endsWith('/') ? name : []));
  const isNews = ({ name }: LeftOut) => !unselected.has(name) && !folders.some((folder) => name.startsWith(folder));
  const all = [...named, ...metadata.filter(isNews), ...extra];
  const rank = ({ kind }: LeftOut) => ['extra-folder', 'build-output'].indexOf(kind);
  const unique = [...new Map(all.map((one) => [`${one.kind} ${one.name}`, one])).values()];
  return [...unique.sort((a, b) => rank(a) - rank(b) || Number(a.name > b.name) - Number(a.name < b.name)), ...commits];
}

/** Files whose landed changes the base has lost, while it keeps others of that landing. They do not land again. */
export async function findTakenOff(context: LandingContext, work: Files, result: Files) {
  const { git, landings } = context;
  // The session's own landing may have built on one that a relative has since undone.
  const counted = [...landings.filter(({ undone }) => !undone), ...(await context.inheritedLandings())];
  const lost = new Set<BytePath>();
  for (const { before, head } of counted) {
    for (const edit of await diffTrees(git, before, head).catch(() => [])) {
      const [own, landed] = [work.get(edit.path), result.get(edit.path)];
      if (same(landed, edit.before) && same(own, edit.after)) lost.add(edit.path);
    }
  }
  // Or on a turn that another session brought over and landed.
  for (const { edits } of findLandedPicks(context)) {
    for (const { path, before, after } of edits)
      if (same(result.get(path), before) && same(work.get(path), after)) lost.add(path);
  }
  return [...lost];
}

async function findInExtraFolders({ session }: LandingContext, snapshot: string): Promise<LeftOut[]> {
  const { addDirs, first } = session.row;
  if (addDirs.length === 0 || !first) return [];
  const changes = await (await session.store()).changes(first, snapshot, Number.MAX_SAFE_INTEGER);
  return changes
    .filter((change) => path.isAbsolute(change.path))
    .map((change) => ({ kind: 'extra-folder', name: change.path }));
}

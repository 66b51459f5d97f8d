// A pull request keeps the commits that were made in the session, unless one holds what must not be published.
import type { LandingPlan } from '../../../../shared/landing';
import { count } from '../../../../shared/words';
import { toBytes, type BytePath } from '../../../base/byte-paths';
import type { Edit, UserGit } from '../../../git';
import { KEPT_WORK } from '../../../snapshots';
import { SAVED, STAGED } from '../../../worktrees';
import type { Commit } from './commits';
import type { LandingContext } from '../work/context';
import { readLog, type LoggedCommit } from '../target/outside-commits';
import type { SessionWork } from '../work/session-work';
import { diffTrees, hasEdits, listFiles, listTree, mergeFile, same, type Files } from '../repository/trees';
import type { OpenConflicts } from './unresolved';

/** Turnwise's own commits only keep work safe. They have met no hook, and hold whatever lay in the worktree. */
const isByTurnwise = ({ subject, parents }: LoggedCommit) =>
  [KEPT_WORK, SAVED, STAGED].some((start) => subject.startsWith(start)) ||
  (parents.length > 1 && /^Merge \S+$/.test(subject));

/** Whether the session has made any commit that `known` lack. */
export const hasOwnCommits = async (git: UserGit, head: string, known: string[]) =>
  (await readLog(git, [head], known)).some((commit) => !isByTurnwise(commit));

export interface Bounds {
  /** The commit that the push builds on, and the tree that it must end in. */
  start: string;
  tree: string;
  /** The remote has these. */
  published: string[];
  /** The work of these has landed in another form. */
  landed: string[];
  /** Commits that are not the session's. */
  barred: Set<string>;
  /** Files of which some change stays out, besides what is undone. */
  heldBack: BytePath[];
  conflicts: OpenConflicts;
}

export interface OwnCommits extends Pick<LandingPlan, 'kept' | 'notes'> {
  /** The newest commit that stays as it is, and the copies that go on top of it. */
  start: string;
  copies: Commit[];
}

/** Commits stay as they are up to the first that cannot. The later ones are copied, as a rebase would. */
export async function keepOwnCommits(
  context: LandingContext,
  { work, turns }: SessionWork,
  bounds: Bounds,
): Promise<OwnCommits> {
  const { git, session } = context;
  const known = [bounds.start, ...bounds.published];
  const history = (await readLog(git, [work.heads[0]!], known)).toReversed();
  if (history.length === 0) return { start: bounds.start, kept: [], copies: [], notes: [] };
  const fresh = new Set(
    (await readLog(git, [work.heads[0]!], [...known, ...bounds.landed])).map(({ commit }) => commit),
  );
  const undone = [
    ...turns.flatMap((turn) => (turn.undone ? turn.files : turn.partlyUndone)),
    ...session.timeline.restoreRows().flatMap(({ files }) => files),
  ];
  const result = await listTree(git, bounds.tree);
  const own = history.filter(({ commit, parents }) => fresh.has(commit) && parents.length === 1);
  const trees = { start: await listTree(git, bounds.start), result };
  const doubted = await findDoubted(git, own, [...undone.map(toBytes), ...bounds.heldBack], trees);

  const usable = new Map<string, Edit[]>();
  const skipped = new Set<BytePath>();
  const unfit: LoggedCommit[] = [];
  const intact = new Set<string>();
  const inHistory = new Set(history.map(({ commit }) => commit));
  for (const one of history) {
    const { commit, parents } = one;
    if (!fresh.has(commit) || bounds.barred.has(commit) || !parents[0]) continue;
    const edits = await diffTrees(git, parents[0], commit);
    const isClean = async () =>
      (await hasEdits(
        git,
        result,
        edits.filter(({ path }) => doubted.has(path)),
      )) && (await bounds.conflicts.markedBetween(parents[0]!, commit)).length === 0;
    if (!isByTurnwise(one) && (await isClean())) {
      usable.set(commit, edits);
      if (parents.every((parent) => intact.has(parent) || !inHistory.has(parent))) intact.add(commit);
    } else if (parents.length === 1) {
      for (const { path } of edits) skipped.add(path);
      if (!isByTurnwise(one)) unfit.push(one);
    }
  }

  let { start } = bounds;
  for (const commit of [...intact].toReversed()) {
    if (!(await git.isAncestor(bounds.start, commit))) continue;
    start = commit;
    break;
  }
  const kept = (await readLog(git, [start], known)).toReversed().map(({ commit, subject }) => ({ commit, subject }));
  const copies: Commit[] = [];
  const current = await listTree(git, start);
  for (const one of history) {
    const edits = usable.get(one.commit);
    if (!edits || one.parents.length > 1 || kept.some(({ commit }) => commit === one.commit)) continue;
    const files = await pick(git, current, edits, (file) => skipped.has(file) && !doubted.has(file));
    if (!files) unfit.push(one);
    else if (files.size > 0) copies.push({ ...(await describe(git, one.commit)), files });
    for (const [file, version] of files ?? []) current.set(file, version);
  }
  return { start, kept, copies, notes: unfit.length > 0 ? [unfitNote(unfit)] : [] };
}

/**
 * The files whose earlier versions must not be published: `heldBack` under all of their names, and those that only the
 * history has or changes, which the preview's list of files would not show.
 */
async function findDoubted(
  git: UserGit,
  commits: LoggedCommit[],
  heldBack: BytePath[],
  trees: Record<'start' | 'result', Files>,
) {
  const doubted = new Set(heldBack);
  const renamedLater = new Set<BytePath>();
  for (const { commit, parents } of commits.toReversed()) {
    for (const { path, oldPath, status } of await listFiles(git, parents[0]!, commit)) {
      const file = toBytes(path);
      const last = trees.result.get(file);
      const isShown = renamedLater.has(file) || (!!last && !same(last, trees.start.get(file)));
      if (status !== 'deleted' && !isShown) doubted.add(file);
      if (oldPath) (doubted.has(file) ? doubted : renamedLater).add(toBytes(oldPath));
    }
  }
  return doubted;
}

/** Null if an edit does not fit. One that builds on harmless work of a skipped commit takes that along. */
async function pick(git: UserGit, current: Files, edits: Edit[], mayTakeWhole: (file: BytePath) => boolean) {
  const files: Files = new Map();
  for (const { path, before, after } of edits) {
    const now = current.get(path) ?? null;
    const merged = await mergeFile(git, before, now, after);
    if (merged === undefined && !mayTakeWhole(path)) return null;
    const next = merged === undefined ? after : merged;
    if (!same(now, next)) files.set(path, next);
  }
  return files;
}

export async function describe(git: UserGit, commit: string) {
  const format = ['--no-show-signature', '--encoding=UTF-8', '--date=raw', '--format=%an%x00%ae%x00%ad%x00%B'];
  const [name = '', email = '', date = '', message = ''] = (
    await git.text(['log', '-1', ...format, commit, '--'])
  ).split('\0');
  const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` };
  return { key: commit, turn: null, message: message.trim(), author };
}

function unfitNote(unfit: LoggedCommit[]) {
  const subjects = unfit.slice(0, 3).map(({ subject }) => `“${subject}”`);
  const names = `${subjects.join(', ')}${unfit.length > 3 ? ' and others' : ''}`;
  return `${count(unfit.length, 'commit')} of the session cannot be pushed (${names}), for holding or building on undone work, conflict markers, or files that stay out or were removed again. What stands of that work is in the last commit.`;
}

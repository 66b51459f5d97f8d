import { existsSync } from 'node:fs';
import path from 'node:path';
import { inSentence } from '../../../../shared/words';
import { toBytes, toText, type BytePath } from '../../../base/byte-paths';
import { Refusal } from '../../../base/refusal';
import { readReflog, type Edit, type UserGit } from '../../../git';
import { MODE } from '../../../snapshots';
import { submoduleClones } from '../../../worktrees';
import type { LandingContext } from './context';
import { hasRepository, listSubmodules } from '../repository/nested';
import type { Files } from '../repository/trees';

/** The session's own clone of a submodule, if it is checked out. */
export function checkedOut({ git, present }: LandingContext, folder: BytePath): UserGit | null {
  const place = path.join(git.cwd, toText(folder));
  return present && hasRepository(place) ? git.at(place) : null;
}

/** The main checkout's clone of a submodule, which outlasts the session's. */
export async function mainClone({ main }: LandingContext, tree: string, folder: BytePath): Promise<UserGit | null> {
  const place = path.join(main.cwd, toText(folder));
  if (hasRepository(place)) return main.at(place);
  return keptClone(main, tree, folder);
}

/** The session's clone of a submodule, checked out or not. */
async function ownClone(context: LandingContext, tree: string, folder: BytePath): Promise<UserGit | null> {
  return checkedOut(context, folder) ?? (context.present ? keptClone(context.git, tree, folder) : null);
}

/** The clone that `git submodule deinit` leaves in a checkout's git folder. */
async function keptClone(git: UserGit, tree: string, folder: BytePath) {
  const name = (await listSubmodules(git, tree)).get(folder);
  const kept = name && (await git.text(['rev-parse', '--path-format=absolute', '--git-path', `modules/${name}`]));
  return kept && existsSync(kept) ? git.with({ GIT_DIR: kept, GIT_WORK_TREE: git.cwd }) : null;
}

const isLink = ({ after }: Edit) => after?.mode === MODE.submodule;

/** The new gitlinks among `edits` that are no submodules, and so lead nowhere. */
export async function danglingLinks(git: UserGit, tree: string, edits: Edit[]): Promise<BytePath[]> {
  const added = edits.filter((edit) => isLink(edit) && edit.before?.mode !== MODE.submodule).map((edit) => edit.path);
  const submodules = added.length > 0 ? await listSubmodules(git, tree) : undefined;
  return added.filter((folder) => !submodules?.has(folder));
}

/** The submodules that the session itself has moved, and not a branch that it has merged. */
export async function ownLinks(git: UserGit, edits: Edit[], others: string[]): Promise<Edit[]> {
  const own: Edit[] = [];
  for (const edit of edits.filter(isLink)) {
    if (!(await wasRecorded(git, edit.path, edit.after!.blob, others))) own.push(edit);
  }
  return own;
}

/** Refuses to point a submodule at a commit that nobody else could check out. A pull request needs it pushed. */
export async function requireSharedCommits(
  context: LandingContext,
  tree: string,
  edits: Edit[],
  pushing: boolean,
): Promise<void> {
  for (const { path: folder, after } of edits) {
    const commit = after!.blob;
    const [own, main] = [await ownClone(context, tree, folder), await mainClone(context, tree, folder)];
    const inMain = main && (await main.resolve(commit));
    if (inMain && (!pushing || !(await isUnpushed(main, commit)))) continue;
    const inOwn = own && (await own.resolve(commit));
    const where = `The submodule ${inSentence(toText(folder))} is at ${commit.slice(0, 7)}`;
    if (inOwn ? await isUnpushed(own, commit) : inMain) {
      throw new Refusal(`${where}, which was never pushed, so nobody else could check it out. Push it first.`);
    }
    // A worktree takes its clone with it, and with that all that could tell whether the commit was pushed.
    if (!inOwn && !inMain && !context.present) {
      throw new Refusal(
        `${where}, which may have existed only in the removed worktree. If it was pushed, fetch it in the main checkout's submodule first.`,
      );
    }
  }
}

/** The session's submodules that hold a stash, or unpushed commits besides the one that they land as. */
export async function withOwnCommits(context: LandingContext, tree: string, work: Files): Promise<BytePath[]> {
  const found: BytePath[] = [];
  for (const [folder, version] of work) {
    const own = version?.mode === MODE.submodule && (await ownClone(context, tree, folder));
    if (!own) continue;
    const stashed = context.session.row.ownWorktree && (await own.resolve('refs/stash'));
    if (stashed || (await isUnpushed(own, '--all', 'HEAD', `^${version.blob}`))) found.push(folder);
  }
  return [...found, ...(await removedWithCommits(context, tree, work))];
}

/** The same for submodules that were removed, by their names. Their clones stay in the checkout's git folder. */
async function removedWithCommits({ git, present, session }: LandingContext, tree: string, work: Files) {
  const clones = present ? [...(await submoduleClones(git))] : [];
  if (clones.length === 0) return [];
  const linked = [...(await listSubmodules(git, tree))].filter(([folder]) => work.get(folder)?.mode === MODE.submodule);
  const found: BytePath[] = [];
  for (const [name, clone] of clones) {
    if (linked.some(([, own]) => name === own || name.startsWith(`${own}/modules/`))) continue;
    // The user's own checkout may have clones that were left long before the session.
    const [moved] = await readReflog(clone, 'HEAD');
    if (!session.row.ownWorktree && (!moved || moved.at < Math.floor(session.row.createdAt / 1000))) continue;
    if ((await clone.resolve('refs/stash')) || (await isUnpushed(clone, '--all', 'HEAD'))) found.push(toBytes(name));
  }
  return found;
}

/**
 * A merge moves a submodule in the index and leaves its checkout behind, which `git add` would take for a move back.
 * Of `links`, those whose checkout is at a commit that the branch had earlier, and has never been at the new one.
 */
export async function laggingSubmodules(git: UserGit, links: Map<BytePath, string>): Promise<Files> {
  const lagging: Files = new Map();
  for (const [folder, commit] of links) {
    const own = git.at(path.join(git.cwd, toText(folder)));
    const head = hasRepository(own.cwd) && (await own.resolve('HEAD'));
    if (!head || head === commit || (await readReflog(own, 'HEAD')).some((entry) => entry.commit === commit)) continue;
    if (await wasRecorded(git, folder, head, ['HEAD'])) lagging.set(folder, { mode: MODE.submodule, blob: commit });
  }
  return lagging;
}

/** Whether the history of `tips` has ever had the submodule at `commit`. */
async function wasRecorded(git: UserGit, folder: BytePath, commit: string, tips: string[]) {
  const search = ['log', '-1', '--format=%H', `--find-object=${commit}`, '--ignore-submodules=none'];
  return (await git.text([...search, ...tips, '--', `:(literal)${toText(folder)}`], { expect: [0, 128] })) !== '';
}

/** A commit that was fetched by its id or by a tag is on no remote branch either, so it must also be made here. */
async function isUnpushed(git: UserGit, ...range: string[]): Promise<boolean> {
  const local = await git.lines(['rev-list', '--ignore-missing', ...range, '--not', '--remotes', '--']);
  if (local.length === 0) return false;
  const log = await readReflog(git, 'HEAD');
  const made = log.filter(({ action }) => !/^(clone|checkout|reset):|Fast-forward$/.test(action));
  return log.length === 0 || made.some((entry) => local.includes(entry.commit));
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import { toText, type BytePath } from '../../../base/byte-paths';
import { listRemotes, listSubmodules, readReflog, type Edit, type UserGit } from '../../../git';
import { MODE } from '../../../snapshots';
import { cloneAt, keptClones, modulesOf, resolveUrl, wasRecorded } from '../../../worktrees';
import type { LandingContext } from './context';
import { hasRepository } from '../repository/nested';
import type { Files } from '../repository/trees';

/** The session's own clone of a submodule, if it is checked out. */
export function checkedOut({ git, present }: LandingContext, folder: BytePath): UserGit | null {
  const place = path.join(git.cwd, toText(folder));
  return present && hasRepository(place) ? git.at(place) : null;
}

/** Where the session's clones are, also once its worktree is removed. */
export const ownModules = ({ present, session: { root, row } }: LandingContext) =>
  present ? modulesOf(row.cwd) : keptClones(root, row.cwd);

/** A repository's clone of one of the submodules of `tree`, checked out or not. */
export async function cloneIn(git: UserGit, tree: string, folder: BytePath, modules?: string): Promise<UserGit | null> {
  const place = path.join(git.cwd, toText(folder));
  // One that is reached by its git folder has no checkout.
  if (!modules && !git.env.GIT_DIR && hasRepository(place)) return git.at(place);
  const name = (await listSubmodules(git, tree)).get(folder);
  const kept = name && path.join(modules ?? (await git.pathOf('modules')), name);
  return kept && existsSync(kept) ? cloneAt(git, kept) : null;
}

/** The main checkout's clone of a submodule, which outlasts the session's. */
export const mainClone = ({ main }: LandingContext, tree: string, folder: BytePath) => cloneIn(main, tree, folder);

export async function ownClone(context: LandingContext, tree: string, folder: BytePath): Promise<UserGit | null> {
  return checkedOut(context, folder) ?? cloneIn(context.git, tree, folder, ownModules(context));
}

/** The address that `tree` gives for one of its submodules. */
export async function urlIn(git: UserGit, tree: string, folder: BytePath): Promise<string | null> {
  const name = (await listSubmodules(git, tree)).get(folder);
  const url =
    name && (await git.text(['config', `--blob=${tree}:.gitmodules`, `submodule.${name}.url`], { expect: [0, 1] }));
  if (!url) return null;
  const [remote] = await listRemotes(git);
  return resolveUrl(url, (remote && (await git.config(`remote.${remote}.url`))) || git.cwd);
}

export const isLink = ({ after }: Edit) => after?.mode === MODE.submodule;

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

import { existsSync, realpathSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import type { Diagnosis } from '../../shared/workspace';
import { contains, expandHome } from '../base/paths';
import { Refusal } from '../base/refusal';
import { listWorktrees, MINIMUM_GIT, UserGit } from '../git';
import { ExitFailure } from '../process';
import { gitDirsOf } from '../snapshots';

export const commitOf = (cwd: string, ref: string) =>
  UserGit.in(cwd)
    .resolve(ref)
    .catch(() => null);

export const currentBranch = (cwd: string) =>
  UserGit.in(cwd)
    .currentBranch()
    .catch(() => null);

export async function inspectGit(): Promise<Diagnosis['git']> {
  const needed = `Turnwise needs git ${MINIMUM_GIT.join('.')} or newer`;
  const found = await UserGit.in(tmpdir())
    .ask((git) => git.version())
    .catch(() => null);
  if (!found?.major)
    return { version: null, problem: `${needed}, and found none. Install it from https://git-scm.com.` };
  const version = `${found.major}.${found.minor}.${found.patch}`;
  const tooOld = (found.major - MINIMUM_GIT[0] || found.minor - MINIMUM_GIT[1]) < 0;
  return { version, problem: tooOld ? `${needed}, and found ${version}. Update it from https://git-scm.com.` : null };
}

export function requireProjectFolder(root: string): void {
  if (existsSync(root)) return;
  throw new Refusal(
    `The project's folder ${root} is gone. Its worktrees and snapshots are kept. Put it back to go on.`,
  );
}

export async function existingFolder(given: string): Promise<string> {
  const folder = await realpath(expandHome(given)).catch(() => null);
  if (!folder) throw new Refusal(`There is no folder ${given}. Check the path.`);
  if (!(await stat(folder)).isDirectory()) throw new Refusal(`${given} is a file. Choose a folder.`);
  return folder;
}

interface FoundCheckout {
  checkout: string;
  /** The folder that was given, from the top of `checkout`, with `/` between names. */
  within: string;
  /** The repository's main checkout. It differs from `checkout` in a linked worktree. */
  main: string;
  /** The git folder that all of its checkouts share. */
  repository: string;
  name: string;
}

/** The checkout that holds `given`. In a bare repository, the worktree of its default branch is the main checkout. */
export async function findCheckout(given: string): Promise<FoundCheckout> {
  const folder = await existingFolder(given);
  await refuseIfTooWide(folder);
  const git = UserGit.in(folder);
  const notCheckout = (error: unknown) => {
    if (!(error instanceof ExitFailure)) throw error;
    // Git's message for a repository that someone else owns already says what to do.
    if (error.output.includes('safe.directory')) throw new Refusal(error.output);
    throw new Refusal(
      `${folder} is not in a git checkout. Run \`git init\` there and make a first commit, or choose another folder.`,
    );
  };
  const repository = await realpath(
    await git.text(['rev-parse', '--path-format=absolute', '--git-common-dir']).catch(notCheckout),
  );
  // Each checkout of a bare repository has a git folder of its own, and only those of any other have an index here.
  const peer = existsSync(path.join(repository, 'index')) ? null : await mainOfBare(git.at(repository));
  const top = await git.text(['rev-parse', '--show-toplevel']).catch((error) => peer ?? notCheckout(error));
  const checkout = await realpath(top);
  // A submodule keeps its git folder elsewhere.
  const main = peer ?? (path.basename(repository) === '.git' ? path.dirname(repository) : checkout);
  await refuseIfTooWide(main);
  if (!(await commitOf(checkout, 'HEAD'))) {
    throw new Refusal(`${checkout} has no commit yet, and a session must start from one. Make a first commit there.`);
  }
  const within = contains(checkout, folder) ? path.relative(checkout, folder).replaceAll(path.sep, '/') : '';
  return { checkout, within, main, repository, name: peer ? nameOfBare(repository) : path.basename(main) };
}

/** Null unless the repository is bare. */
async function mainOfBare(git: UserGit): Promise<string | null> {
  const [own, ...others] = await listWorktrees(git);
  if (!own?.bare) return null;
  const present = others.filter(({ folder }) => existsSync(path.join(folder, '.git')));
  const head = await git.currentBranch();
  const main = present.find(({ branch }) => branch && branch === head) ?? present[0];
  if (main) return realpath(main.folder);
  throw new Refusal(`${git.cwd} is a bare repository with no worktree. Make one with \`git worktree add\` first.`);
}

/** `shop.git` and `shop/.bare` are both `shop`. */
const nameOfBare = (repository: string) =>
  path.basename(path.basename(repository).startsWith('.') ? path.dirname(repository) : repository, '.git');

/** Whether `root` is a checkout of the repository with this git folder. */
export function isCheckoutOf(root: string, repository: string): boolean {
  const { common } = gitDirsOf(root);
  return existsSync(common) && realpathSync.native(common) === repository;
}

async function refuseIfTooWide(folder: string) {
  const home = await realpath(homedir()).catch(homedir);
  const what = folder === path.parse(folder).root ? 'is the root of a disk' : 'holds your home folder';
  if (folder !== path.parse(folder).root && !contains(folder, home)) return;
  throw new Refusal(`${folder} ${what}, and snapshots would copy all of it. Choose the folder of one project.`);
}

import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import type { Diagnosis } from '../../shared/workspace';
import { contains, expandHome } from '../base/paths';
import { Refusal } from '../base/refusal';
import { MINIMUM_GIT, UserGit } from '../git';
import { ExitFailure } from '../process';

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

/** The checkout that holds `given`, and the main checkout of its repository. They differ in a linked worktree. */
export async function findCheckout(given: string): Promise<{ checkout: string; main: string }> {
  const folder = await existingFolder(given);
  await refuseIfTooWide(folder);
  const top = await UserGit.in(folder)
    .text(['rev-parse', '--show-toplevel'])
    .catch((error) => {
      if (!(error instanceof ExitFailure)) throw error;
      // Git's message for a repository that someone else owns already says what to do.
      if (error.output.includes('safe.directory')) throw new Refusal(error.output);
      throw new Refusal(
        `${folder} is not in a git checkout. Run \`git init\` there and make a first commit, or choose another folder.`,
      );
    });
  const checkout = await realpath(top);
  const gitFolder = await UserGit.in(checkout).ask((git) =>
    git.revparse(['--path-format=absolute', '--git-common-dir']),
  );
  // A bare repository has no main checkout, and a submodule keeps its git folder elsewhere.
  const main = path.basename(gitFolder) === '.git' ? await realpath(path.dirname(gitFolder)) : checkout;
  await refuseIfTooWide(main);
  if (!(await commitOf(checkout, 'HEAD'))) {
    throw new Refusal(`${checkout} has no commit yet, and a worktree must start from one. Make a first commit there.`);
  }
  return { checkout, main };
}

async function refuseIfTooWide(folder: string) {
  const home = await realpath(homedir()).catch(homedir);
  const what = folder === path.parse(folder).root ? 'is the root of a disk' : 'holds your home folder';
  if (folder !== path.parse(folder).root && !contains(folder, home)) return;
  throw new Refusal(`${folder} ${what}, and snapshots would copy all of it. Choose the folder of one project.`);
}

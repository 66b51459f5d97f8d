import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { simpleGit } from 'simple-git';
import type { Diagnosis } from '../../shared/workspace';
import { gitCommand } from '../git-command';
import { contains, expandHome } from '../paths';
import { messageOf, Refusal } from '../refusal';
import { MINIMUM_GIT } from '../snapshots/git';

/** simple-git drops git's own variables unless they are named. These carry the user's identity and config. */
const USER_VARIABLES = [
  ...['AUTHOR', 'COMMITTER'].flatMap((role) => [`GIT_${role}_NAME`, `GIT_${role}_EMAIL`]),
  ...['GLOBAL', 'SYSTEM', 'NOSYSTEM'].map((scope) => `GIT_CONFIG_${scope}`),
];

/** Runs the user's own git, with their config, filters and hooks. Any exit code but 0 throws git's message. */
export async function git(cwd: string, ...args: string[]): Promise<string> {
  const { program, options } = gitCommand();
  const repository = simpleGit({
    binary: program,
    // Its path may hold brackets or any letter.
    unsafe: { allowUnsafeCustomBinary: true },
    baseDir: cwd,
    allowEnvironment: USER_VARIABLES,
    errors(error, { exitCode, stdErr, stdOut }) {
      if (exitCode === 0) return undefined;
      const said = Buffer.concat([...stdErr, ...stdOut]);
      // One that a signal ends says nothing.
      return error instanceof Error ? error : said.length > 0 ? said : Buffer.from('Git was interrupted.');
    },
  });
  return (await repository.raw([...options, ...args])).replace(/\n$/, '');
}

/** For questions that git answers with a failure. */
export const gitOrNull = (cwd: string, ...args: string[]) => git(cwd, ...args).catch(() => null);

export const commitOf = (cwd: string, ref: string) =>
  gitOrNull(cwd, 'rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`);

export const currentBranch = async (cwd: string) => (await gitOrNull(cwd, 'branch', '--show-current')) || null;

export async function localBranches(cwd: string): Promise<string[]> {
  const listing = await git(cwd, 'for-each-ref', '--sort=-committerdate', '--format=%(refname:lstrip=2)', 'refs/heads');
  return listing.split('\n').filter(Boolean);
}

export async function inspectGit(): Promise<Diagnosis['git']> {
  const needed = `Turnwise needs git ${MINIMUM_GIT.join('.')} or newer`;
  const [version, major, minor] =
    /(\d+)\.(\d+)(\.\d+)?/.exec((await gitOrNull(process.cwd(), '--version')) ?? '') ?? [];
  if (!version) return { version: null, problem: `${needed}, and found none. Install it from https://git-scm.com.` };
  const tooOld = (Number(major) - MINIMUM_GIT[0] || Number(minor) - MINIMUM_GIT[1]) < 0;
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
  const top = await git(folder, 'rev-parse', '--show-toplevel').catch((error) => {
    // Git's message for a repository that someone else owns already says what to do.
    if (messageOf(error).includes('safe.directory')) throw new Refusal(messageOf(error).trim());
    throw new Refusal(
      `${folder} is not in a git checkout. Run \`git init\` there and make a first commit, or choose another folder.`,
    );
  });
  const checkout = await realpath(top);
  const gitFolder = await git(checkout, 'rev-parse', '--path-format=absolute', '--git-common-dir');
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

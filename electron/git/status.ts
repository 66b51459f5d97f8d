import { sliceBytes, type BytePath } from '../base/byte-paths';
import type { UserGit } from './user-git';

export async function statusOf(git: UserGit, ...flags: string[]): Promise<{ code: string; file: BytePath }[]> {
  const args = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none', ...flags];
  const records = await git.fields(['status', ...args]);
  return records.map((record) => ({ code: record.slice(0, 2), file: sliceBytes(record, 3) }));
}

/** The topmost paths that an ignore rule matches. A folder's ends in a slash. */
export async function ignoredPaths(git: UserGit): Promise<BytePath[]> {
  const status = await statusOf(git, '--ignored=matching', '--ignore-submodules=all');
  return status.filter(({ code }) => code === '!!').map(({ file }) => file);
}

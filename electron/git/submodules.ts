import { ROOT, splitBytes, toText, type BytePath } from '../base/byte-paths';
import type { UserGit } from './user-git';

/** The folders that `.gitmodules` lists, in a tree or else in the worktree, with the name of each. */
export async function listSubmodules(git: UserGit, tree?: string): Promise<Map<BytePath, string>> {
  const source = tree ? `--blob=${tree}:.gitmodules` : '--file=.gitmodules';
  const args = ['config', source, '-z', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const records = (await git.fields(args, { expect: [0, 1, 128] })).map((record) => splitBytes(record, '\n'));
  return new Map(
    records.map(([key = ROOT, folder = ROOT]) => [folder, toText(key).slice('submodule.'.length, -'.path'.length)]),
  );
}

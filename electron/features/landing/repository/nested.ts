import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { childOf, TEMPORARY, toText, withoutSlash, type BytePath } from '../../../base/byte-paths';
import { listSubmodules, nulSeparated, type UserGit } from '../../../git';
import { MODE } from '../../../snapshots';
import { editIndex, pathOfStage, type Files } from './trees';

/** The gitlinks in the index that have no conflict, with their commits. */
export async function listLinks(git: UserGit): Promise<Map<BytePath, string>> {
  const links = (await git.fields(['ls-files', '-z', '--stage'])).filter((record) => /^160000 \w+ 0\t/.test(record));
  return new Map(links.map((record) => [pathOfStage(record), record.split(' ')[1]!]));
}

export const hasRepository = (folder: string) => existsSync(path.join(folder, '.git'));

const commonDir = (git: UserGit) =>
  git.text(['rev-parse', '--path-format=absolute', '--git-common-dir'], { expect: [0, 128] });

/**
 * `git add --all`, but a folder with a `.git` of its own that is no submodule gives its files. Git would record only
 * a commit that nobody else has. Another worktree of this repository stays out, and so does what is untracked
 * among `withheld`. `links` are the gitlinks in the index. Returns the folders that gave files.
 */
export async function addAll(
  git: UserGit,
  start: string,
  links: BytePath[],
  withheld: BytePath[],
): Promise<BytePath[]> {
  const folderOf = (name: BytePath) => path.join(git.cwd, toText(name));
  const untracked = async () =>
    (await git.fields(['ls-files', '-z', '--others', '--exclude-standard']))
      .filter((name) => name.endsWith('/'))
      .map((name) => withoutSlash(name));

  let found = await untracked();
  for (const link of links) {
    const hasFiles = (await readdir(folderOf(link)).catch(() => [])).length > 0;
    const atStart = ['ls-tree', start, '--', `:(literal)${toText(link)}`];
    if (hasFiles && !(await git.text(atStart, { expect: [0, 128] })).startsWith(MODE.submodule)) found.push(link);
  }

  const [plain, worktrees]: [BytePath[], BytePath[]] = [[], []];
  const seen = new Set([
    ...(found.length > 0 ? (await listSubmodules(git)).keys() : []),
    ...withheld.map((name) => withoutSlash(name)),
  ]);
  while ((found = found.filter((folder) => !seen.has(folder))).length > 0) {
    const entries: Files = new Map();
    for (const folder of found) {
      seen.add(folder);
      entries.set(folder, null);
      const isWorktree =
        hasRepository(folderOf(folder)) && (await commonDir(git.at(folderOf(folder)))) === (await commonDir(git));
      (isWorktree ? worktrees : plain).push(folder);
      // Git looks into any folder in which it tracks a file, and then finds this one deleted.
      if (!isWorktree)
        entries.set(childOf(folder, TEMPORARY), { mode: MODE.file, blob: await git.writeBlob(Buffer.of()) });
    }
    await editIndex(git, entries);
    found = await untracked();
  }
  const paths = nulSeparated(['.', ...[...worktrees, ...withheld].map((name) => `:(exclude,literal)${name}`)]);
  await git.run(['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'], { input: paths });
  if (withheld.length > 0) await git.run(['add', '--update']);
  return plain;
}

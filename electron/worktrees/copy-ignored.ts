import { constants, existsSync, lstatSync } from 'node:fs';
import { cp, realpath } from 'node:fs/promises';
import path from 'node:path';
import { listPaths, toBytes, toText } from '../base/byte-paths';
import { contains } from '../base/paths';
import { Refusal } from '../base/refusal';
import { UserGit } from '../git';

/** Copies the main checkout's ignored files that `pattern` names, over nothing. Says what it did. */
export async function copyIgnored(root: string, worktree: string, pattern: string): Promise<string> {
  if (path.isAbsolute(pattern) || !contains(root, path.resolve(root, pattern))) {
    throw new Refusal(`Cannot copy ${pattern}: it must be a path within the repository.`);
  }
  const ignored = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard'];
  // As it is, and as a glob: a name may hold brackets.
  const found = await UserGit.in(root).text([...ignored, '--', `:(literal)${pattern}`, `:(glob)${pattern}`]);
  const names = found.split('\0').filter(Boolean);
  if (names.length === 0) return `Did not copy ${pattern}: no ignored file in ${root} matches it.`;

  // What the worktree does not ignore would be committed and landed, secrets and all.
  const answer = await UserGit.reader(worktree).fields(['check-ignore', '--stdin', '-z'], {
    input: found,
    expect: [0, 1],
  });
  const safe = new Set(answer.map(toText));
  for (const name of safe) await copyOne(root, worktree, name);
  const refused = names.filter((name) => !safe.has(name));
  return [
    ...(safe.size > 0 ? [`Copied ${listPaths(answer)}.`] : []),
    ...(refused.length > 0
      ? [`Did not copy ${listPaths(refused.map(toBytes))}, which this worktree does not ignore.`]
      : []),
  ].join('\n');
}

async function copyOne(root: string, worktree: string, name: string) {
  const [source, target] = [path.join(root, name), path.join(worktree, name)];
  if (!contains(worktree, await realpath(nearestExisting(path.dirname(target))))) {
    throw new Refusal(`Cannot copy ${name}: in this worktree it leads outside, through a link.`);
  }
  if (lstatSync(target, { throwIfNoEntry: false })) return;
  // A link within the repository leads to the worktree's own file. Any other must still reach its target.
  const verbatimSymlinks = contains(root, await realpath(source).catch(() => root));
  await cp(source, target, { recursive: true, verbatimSymlinks, mode: constants.COPYFILE_FICLONE });
}

const nearestExisting = (folder: string): string =>
  existsSync(folder) ? folder : nearestExisting(path.dirname(folder));

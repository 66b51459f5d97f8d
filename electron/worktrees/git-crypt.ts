// git-crypt looks for its keys in each worktree's own git folder, where git does not put them.
import { existsSync, lstatSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { listPaths, onDisk, statOf, toText, type BytePath } from '../base/byte-paths';
import { Refusal } from '../base/refusal';
import { parseEdits, type UserGit } from '../git';
import { contentOf as textOf, gitDirsOf } from '../snapshots';
import { contentOf } from './files-on-disk';

const KEYS = 'git-crypt';
const ENCRYPTED = '\0GITCRYPT\0';

/** Where the checkout has its keys, or will once it is unlocked. Undefined if it has no use for any. */
function keysOf(checkout: string): string | undefined {
  const { own, common } = gitDirsOf(checkout);
  const [shared, its] = [common, own].map((folder) => path.join(folder, KEYS));
  return (
    [its!, shared!].find(existsSync) ?? (textOf(path.join(checkout, '.gitattributes')).includes(KEYS) ? its : undefined)
  );
}

/** A link rather than a copy, so that `git-crypt lock` leaves no key behind. */
export function shareKeys(from: string, worktree: string): void {
  const [keys, link] = [keysOf(from), path.join(gitDirsOf(worktree).own, KEYS)];
  if (keys && !lstatSync(link, { throwIfNoEntry: false })) symlinkSync(keys, link, 'junction');
}

/** The filter of each of these files that git-crypt is to encrypt. Each key has a filter of its own. */
async function secretsAmong(git: UserGit, files: BytePath[]): Promise<Map<BytePath, string>> {
  const filters = await git.attributeOf(files, 'filter');
  return new Map(files.flatMap((file, index) => (filters[index]!.startsWith(KEYS) ? [[file, filters[index]!]] : [])));
}

/**
 * Locking and unlocking change the filters of every worktree, but the files of only one. In another, git would commit a
 * secret as plain text, or encrypt it twice.
 */
export async function requireSameLock(git: UserGit, main: string): Promise<void> {
  if (!keysOf(main)) return;
  shareKeys(main, git.cwd);
  const filters = await git.lines(['config', '--name-only', '--get-regexp', `^filter\\.${KEYS}`], { expect: [0, 1] });
  const files = await git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const [file, filter] of await secretsAmong(git, files)) {
    const place = onDisk(git.cwd, file);
    const content = statOf(place)?.isFile() ? await contentOf(place) : '';
    const isUnlocked = filters.includes(`filter.${filter}.clean`);
    if (!content || isUnlocked !== content.startsWith(ENCRYPTED)) continue;
    throw new Refusal(
      isUnlocked
        ? `${toText(file)} is still encrypted in the worktree, which is from before the unlock, so nothing was committed. Delete it there, and run \`git checkout\` on it.`
        : `${toText(file)} is plain text in the worktree, and the repository is locked, so nothing was committed. Run \`git-crypt unlock\` first.`,
    );
  }
}

/** Refuses a tree with plain text that the main checkout would encrypt, as by a rule that the session lacks. */
export async function requireEncrypted(main: UserGit, tree: string, start: string): Promise<void> {
  if (!keysOf(main.cwd)) return;
  const edits = parseEdits(await main.fields(['diff-tree', '-r', '-z', '--no-renames', start, tree]));
  const written = new Map(
    edits.flatMap(({ path: file, before, after }) =>
      after?.mode.startsWith('100') && after.blob !== before?.blob ? [[file, after.blob]] : [],
    ),
  );
  const plain = [];
  for (const file of (await secretsAmong(main, [...written.keys()])).keys()) {
    const content = (await main.readBlob(written.get(file)!)).toString('latin1');
    if (content && !content.startsWith(ENCRYPTED)) plain.push(file);
  }
  if (plain.length === 0) return;
  throw new Refusal(
    `${listPaths(plain)} would land as plain text, and git-crypt is to encrypt that. Update the session, and run \`git add --renormalize .\` in it.`,
  );
}

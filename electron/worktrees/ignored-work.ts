import fs from 'node:fs';
import type { Loss } from '../../shared/closing';
import {
  concatBytes,
  onDisk,
  parentOf,
  readEntries,
  statOf,
  toText,
  withoutSlash,
  withSlash,
  type BytePath,
} from '../base/byte-paths';
import { digestOf } from '../base/digest';
import { contains } from '../base/paths';
import { looksLikeOutput } from '../snapshots';
import { emptyFolders, PACKAGE_FOLDERS, sameContent, unmarkedFiles } from './files-on-disk';
import { generatedAmong } from './generated';
import type { WorktreeOwner } from './owner';
import type { Keeping } from './set-aside';

const SEARCH_DEPTH = 3;

/** Sorts the ignored paths of a session's worktree. Those that it does not set aside or ask about can be made again. */
export async function sortIgnored(session: WorktreeOwner, ignored: BytePath[]) {
  const { cwd } = session.row;
  const generated = await generatedAmong(session, ignored);
  const setAside: BytePath[] = [];
  const sameAsMain: [file: BytePath, digest: string][] = [];
  const keeping = new Map<BytePath, Keeping>();
  const losses: Loss[] = [];
  const ask = (file: BytePath, kind: Loss['kind']) => losses.push({ path: toText(file), kind });

  for (const top of ignored) {
    if (top.endsWith('/') && statOf(onDisk(cwd, concatBytes(top, '.git')))) {
      ask(withoutSlash(top), 'nested-repository');
      continue;
    }
    const reproducible = await mainCheckoutHas(session, top);
    const made = reproducible ? undefined : generated.get(top);
    if (!reproducible) setAside.push(top);
    else if (!looksLikeOutput(top)) {
      for await (const [file, stats] of unmarkedFiles(cwd, top)) {
        if (stats.isFile()) {
          sameAsMain.push([file, await digestOf(onDisk(cwd, file))]);
        } else {
          // A link may lead to the main checkout's file, and is then no copy of that.
          setAside.push(file);
          keeping.set(file, { expires: true, afterSetUp: true });
        }
      }
    }
    if (made) keeping.set(top, { expires: made.isOutput, afterSetUp: made.isOutput || made.bySetUp });
    for (const folder of reproducible ? await emptyFolders(cwd, top) : []) {
      setAside.push(folder);
      keeping.set(folder, { expires: true });
    }
    if (!reproducible && !made && !looksLikeOutput(top)) ask(top, 'ignored');
    else if (top.endsWith('/')) {
      for (const file of await repositoriesAndSecrets(cwd, top)) {
        const isRepository = file.endsWith('/.git');
        if (!isRepository && (await mainCheckoutHasFile(session, file))) continue;
        keeping.delete(top);
        if (isRepository) ask(parentOf(file), reproducible ? 'nested-repository' : 'ignored');
        else ask(file, 'ignored');
        if (reproducible && !isRepository) setAside.push(file);
      }
    }
  }
  return { setAside, sameAsMain, keeping, losses };
}

/** Untracked paths that have lost their ignore rule. Nobody chose to commit them, and they may be secrets. */
export async function onceIgnored(session: WorktreeOwner): Promise<BytePath[]> {
  const { latest, expired } = session.row;
  if (!latest || expired) return [];
  const { unseen } = await (await session.store()).layout(latest);
  const tops = [...unseen].filter(([, reason]) => reason === 'once-ignored').map(([top]) => top);
  if (tops.length === 0) return [];
  const git = await session.git();
  const [tracked, untracked] = await Promise.all([
    git.fields(['ls-files', '-z']),
    git.fields(['ls-files', '-z', '--others']),
  ]);
  return tops.flatMap((top) => {
    const isWithin = (file: BytePath) => file === top || (top.endsWith('/') && file.startsWith(top));
    return tracked.some(isWithin) ? untracked.filter(isWithin) : top;
  });
}

/** Whether the main checkout has the same of all that no marker vouches for. */
export async function mainCheckoutHas(session: WorktreeOwner, top: BytePath): Promise<boolean> {
  try {
    for await (const [file] of unmarkedFiles(session.row.cwd, top)) {
      if (!(await mainCheckoutHasFile(session, file))) return false;
    }
    return true;
  } catch {
    return false;
  }
}

export async function mainCheckoutHasFile({ root, row: { cwd } }: WorktreeOwner, file: BytePath): Promise<boolean> {
  const [own, main] = [onDisk(cwd, file), onDisk(root, file)];
  const resolve = (place: string | Buffer) => fs.promises.realpath(place).catch(() => null);
  const [ownEnd, mainEnd] = await Promise.all([resolve(own), resolve(main)]);
  // The main checkout's may be a link to the very file that is about to go.
  if (mainEnd && contains(cwd, mainEnd)) return false;
  return (await sameContent(own, main)) || (!!mainEnd && (ownEnd === mainEnd || (await sameContent(own, mainEnd))));
}

/** Each `.git` and `.env` near the top of a folder. */
async function repositoriesAndSecrets(cwd: string, folder: BytePath, depth = SEARCH_DEPTH): Promise<BytePath[]> {
  // Packages often ship a `.env` of their own.
  const wanted = PACKAGE_FOLDERS.test(folder) ? /^\.git$/ : /^\.(git|env(\..*)?)$/;
  const found: BytePath[] = [];
  for (const entry of await readEntries(cwd, folder).catch(() => [])) {
    const file = concatBytes(folder, entry.name);
    if (wanted.test(entry.name)) found.push(file);
    else if (entry.isDirectory() && depth > 1)
      found.push(...(await repositoriesAndSecrets(cwd, withSlash(file), depth - 1)));
  }
  return found;
}

import type { Stats } from 'node:fs';
import { join } from 'node:path';
import type { Turn } from '../../../../shared/turns';
import { childOf, onDisk, readNames, statOf, withoutSlash, type BytePath } from '../../../base/byte-paths';
import { isWithin, TICK_MS } from '../../../base/file-times';
import { nextSlice, sliceIsOver } from '../../../base/scheduling';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import { listIgnoredTops } from '../../../git';
import { byFolder, isKind, Markers, MODE, outputTest } from '../../../snapshots';
import { batchesOf, findInstalledEdits, sameContent } from '../../../worktrees';
import type { LandingContext } from '../work/context';
import { checkedOut } from '../work/submodules';
import { type Files } from '../repository/trees';

const MOST_NAMED = 10;

/** What a compiler writes beside its source. */
const EMITTED = /\.([cm]?js|d\.[cm]?ts|css)(\.map)?$/;

const stemOf = (file: BytePath) => file.replace(/(\.d)?\.\w+(\.map)?$/, '');

/** The ignored paths in the worktree and its submodules. */
async function listIgnored(context: LandingContext, tree: string, files: Files) {
  const ignored = await inTemporaryFolder(async (folder) => {
    const apart = context.git.with({ GIT_INDEX_FILE: join(folder, 'index') });
    await apart.run(['read-tree', '--no-sparse-checkout', tree]);
    return listIgnoredTops(apart);
  });
  for (const [link, version] of files) {
    const own = version?.mode === MODE.submodule && checkedOut(context, link);
    if (own) for (const path of await listIgnoredTops(own)) ignored.push(childOf(link, path));
  }
  return ignored;
}

/** The files at or below `top` that a turn wrote and that no marker vouches for, apart from logs and swap files. */
async function writtenBy(turns: Turn[], root: string, top: BytePath, markers: Markers) {
  const inTurn = ({ birthtimeMs, mtimeMs, ctimeMs }: Stats) =>
    [birthtimeMs, mtimeMs, ctimeMs].some((time) =>
      turns.some(({ startedAt, endedAt }) => isWithin(time, startedAt - TICK_MS, endedAt ?? Infinity)),
    );
  const [queue, written] = [[withoutSlash(top)], [] as BytePath[]];
  for (const path of queue) {
    if (sliceIsOver()) await nextSlice();
    const stats = statOf(onDisk(root, path));
    const isWritten = stats?.isFile() && inTurn(stats) && !isKind(path, 'log', 'transient');
    if (!(isWritten || stats?.isDirectory()) || markers.marks(path)) continue;
    if (isWritten) written.push(path);
    else for (const name of await readNames(root, path).catch(() => [])) queue.push(childOf(path, name));
  }
  return written;
}

/**
 * The ignored files that turns wrote, in the worktree or set aside, unless they are known to be reproducible. A name
 * only decides whether one counts as `work` or as `output`. The set-up and checks write outside turns.
 */
export async function ignoredWork(context: LandingContext, tree: string, files: Files, turns: Turn[]) {
  const { git, main, session } = context;
  const places = (await batchesOf(session))
    .filter(({ returns }) => returns)
    .map(({ folder, paths }) => ({ folder, paths }));
  const inWorktree = context.present ? await listIgnored(context, tree, files) : [];
  places.push({ folder: git.cwd, paths: inWorktree });

  /** Stops once there are too many to name. */
  const notInMain = async (root: string, some: BytePath[]) => {
    const found: BytePath[] = [];
    for (const file of some) {
      if (main.cwd === root || !(await sameContent(onDisk(root, file), onDisk(main.cwd, file)))) found.push(file);
      if (found.length > MOST_NAMED) break;
    }
    return found;
  };
  let stems: Set<string> | undefined;
  const isEmitted = (file: BytePath) =>
    EMITTED.test(file) && (stems ??= new Set([...files.keys()].map(stemOf))).has(stemOf(file));

  const patched = session.row.ownWorktree ? await findInstalledEdits(session, inWorktree) : [];
  const work =
    patched.length > MOST_NAMED ? patched.map((file) => inWorktree.find((top) => file.startsWith(top))!) : patched;
  const output: BytePath[] = [];
  for (const { folder, paths } of places) {
    const markers = new Markers(folder);
    for (const top of paths.filter((path) => !markers.covers(withoutSlash(path)))) {
      const written = (await writtenBy(turns, folder, top, markers)).filter((file) => !files.has(file));
      const seemsBuilt = outputTest(written);
      const [built, others]: [BytePath[], BytePath[]] = [[], []];
      for (const file of written) (seemsBuilt(file) || isEmitted(file) ? built : others).push(file);
      const [newBuilt, newOthers] = [await notInMain(folder, built), await notInMain(folder, others)];
      output.push(...byFolder(newBuilt.length > MOST_NAMED ? built : newBuilt));
      work.push(...(newOthers.length > MOST_NAMED ? [top] : newOthers));
    }
  }
  return { work, output };
}

// The clones of a worktree's submodules lie in its git folder, so they go when the repository is replaced.
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { writeAtomically } from '../base/atomic-write';
import { sliceBytes, toText } from '../base/byte-paths';
import { nulSeparated, type UserGit } from '../git';
import { gitDirsOf, MODE } from '../snapshots';
import { restoreSubmodules } from './lost-submodules';
import type { WorktreeOwner } from './owner';
import { checkOutSubmodules, hasCheckout, listSubmodules } from './submodules';
import { isOrphaned } from './worktree';

/**
 * Checks the submodules out in `spare`, a worktree with no files, and gives their clones to the session's folder.
 * Returns warnings.
 */
export async function adoptSubmodules(session: WorktreeOwner, spare: UserGit): Promise<string[]> {
  const { cwd, latest } = session.row;
  const needed = (await spare.fields(['ls-files', '-z', '--stage'])).flatMap((record) => {
    const file = sliceBytes(record, record.indexOf('\t') + 1);
    return record.startsWith(MODE.submodule) || file === '.gitmodules' ? [file] : [];
  });
  await spare.run(['checkout-index', '-z', '--stdin'], { input: nulSeparated(needed) });
  const warnings = [
    ...(await checkOutSubmodules(spare, session.root)),
    ...(latest ? await restoreSubmodules(session, spare, latest) : []),
  ];
  await handOver(spare, cwd, session.root);
  // A repository that `.gitmodules` no longer names has no clone to get.
  for (const folder of latest ? (await (await session.store()).layout(latest)).nested.keys() : [])
    await dropDeadLink(path.join(cwd, toText(folder)));
  return warnings;
}

async function handOver(spare: UserGit, folder: string, main: string) {
  for (const submodule of await listSubmodules(spare, main, 'declared')) {
    const [from, to] = [spare.at(path.join(spare.cwd, submodule.folder)), path.join(folder, submodule.folder)];
    const link = path.join(to, '.git');
    if (!(await hasCheckout(from))) {
      await dropDeadLink(to);
      continue;
    }
    await handOver(from, to, path.join(main, submodule.folder));
    if (!isOrphaned(to)) {
      await from.run(['config', '--local', '--unset', 'core.worktree']);
      continue;
    }
    const clone = gitDirsOf(from.cwd).own;
    await from.run(['config', '--local', 'core.worktree', relative(clone, to)]);
    await writeAtomically(link, `gitdir: ${relative(to, clone)}\n`);
  }
}

/** Git stops at a `.git` that leads nowhere, also in the worktree around it. */
async function dropDeadLink(folder: string) {
  if (isOrphaned(folder)) await rm(path.join(folder, '.git'));
}

const relative = (from: string, to: string) => path.relative(from, to).replaceAll(path.sep, '/');

// A snapshot has a submodule's files, and the commit that it was at. No commit of the session need link to that.
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { childOf, ROOT, toBytes, toText, type BytePath } from '../base/byte-paths';
import { asAbsent, type UserGit } from '../git';
import { MODE, type Position } from '../snapshots';
import { incomingOf } from './incoming';
import type { WorktreeOwner } from './owner';
import { checkOutEach, hasCheckout, isCheckedOut, listSubmodules } from './submodules';
import { writeOut } from './write-out';

const GITMODULES = toBytes('.gitmodules');

/**
 * In a new checkout, moves each submodule that the session had moved or added to its commit in `snapshot`. Returns a
 * warning for each commit that cannot be had.
 */
export async function restoreSubmodules(
  session: WorktreeOwner,
  checkout: UserGit,
  snapshot: string,
): Promise<string[]> {
  const store = await session.store();
  const { files, nested } = await store.layout(snapshot);
  const moved = await movedBySession(session, nested);
  const warnings: string[] = [];
  const visit = async (git: UserGit, at: BytePath) => {
    const declared = files.get(childOf(at, GITMODULES));
    if (!declared) return;
    await rm(path.join(git.cwd, '.gitmodules'), { force: true });
    await writeOut(store, git.cwd, new Map([[GITMODULES, declared]]));
    const main = path.join(session.root, toText(at));
    for (const submodule of await listSubmodules(git, main, 'declared')) {
      const folder = childOf(at, toBytes(submodule.folder));
      const inner = git.at(path.join(git.cwd, submodule.folder));
      const { head, branch } = moved.get(folder) ?? {};
      if (head && !(await isAt(inner, head))) {
        await mkdir(inner.cwd, { recursive: true });
        await git.run(['update-index', '--add', '--replace', '--cacheinfo', MODE.submodule, head, submodule.folder]);
        const problems = await checkOutEach(git, main, [submodule]);
        if (await isAt(inner, head)) {
          warnings.push(...problems);
          if (branch) await returnToBranch(inner, toText(branch), head);
        } else {
          await git.run(['reset', '--quiet', '--', `:(literal)${submodule.folder}`]);
          // With nothing checked out, a new clone would show each of its files as deleted.
          if (!(await hasCheckout(inner))) await rm(path.join(inner.cwd, '.git'), { force: true });
          warnings.push(
            `The commit ${head.slice(0, 7)} of the submodule ${toText(folder)} could not be fetched, so its changes are back as uncommitted files.`,
          );
        }
      }
      if (isCheckedOut(inner.cwd)) await visit(inner, folder);
    }
  };
  if (moved.size > 0) await visit(checkout, ROOT);
  return warnings;
}

const isAt = async (git: UserGit, commit: string) => (await hasCheckout(git)) && (await git.resolve('HEAD')) === commit;

/** Leaves out those that are where the session found them, or where a merge put them: that move is not its to land. */
async function movedBySession(session: WorktreeOwner, nested: Map<BytePath, Position>) {
  const store = await session.store();
  const moved = new Map(nested);
  const forget = (given: Map<BytePath, Position>, isGiven = (_: BytePath) => true) => {
    for (const [folder, { head }] of given)
      if (head === nested.get(folder)?.head && isGiven(folder)) moved.delete(folder);
  };
  if (session.row.first) forget((await store.layout(session.row.first)).nested);
  for (const { pre, merged, post } of await incomingOf(session)) {
    const changed = [...(await store.edits(pre, merged)).edits.keys()];
    const cameIn = (folder: BytePath) => changed.some((file) => file.startsWith(`${folder}/`));
    forget((await store.layout(post)).nested, cameIn);
  }
  return moved;
}

/** A branch of that name which is somewhere else stays there. */
async function returnToBranch(git: UserGit, ref: string, commit: string) {
  await git.run(['update-ref', '-m', 'branch: made again', ref, commit, '']).catch(asAbsent);
  if ((await git.tipOf(ref)) === commit) await git.run(['symbolic-ref', 'HEAD', ref]);
}

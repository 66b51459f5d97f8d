// Work in the repositories inside a session's folder, other than the commit or the files that each lands as.
import { toBytes, toText, type BytePath } from '../../../base/byte-paths';
import { listSubmodules } from '../../../git';
import { MODE } from '../../../snapshots';
import { hasUnpushed, modulesOf, submoduleClones } from '../../../worktrees';
import type { LandingContext } from '../work/context';
import { checkedOut, ownModules } from '../work/submodules';
import type { Files } from '../repository/trees';

/** The user's own checkout may have commits that were left long before the session. */
const sinceOf = ({ session: { row } }: LandingContext) =>
  row.ownWorktree ? undefined : Math.floor(row.createdAt / 1000);

/** The submodules with a stash or unpushed commits. One that was removed goes by its name. */
export async function findLeftInSubmodules(context: LandingContext, tree: string, work: Files): Promise<BytePath[]> {
  const { git, main } = context;
  const clones = await submoduleClones(git, ownModules(context));
  const folders = new Map<string, BytePath>();
  const links = [...work].filter(([, version]) => version?.mode === MODE.submodule);
  const names = links.length > 0 ? await listSubmodules(git, tree) : undefined;
  for (const [folder] of links) {
    const name = names?.get(folder) ?? toText(folder);
    folders.set(name, folder);
    // Its git folder may lie in its own folder.
    const own = checkedOut(context, folder);
    if (own) clones.set(name, own);
  }
  const since = sinceOf(context);
  const mains = since === undefined && clones.size > 0 ? await submoduleClones(main, modulesOf(main.cwd)) : undefined;
  const found: BytePath[] = [];
  for (const [name, clone] of clones) {
    const [folder, outer] = [folders.get(name), folders.get(name.split('/modules/')[0]!)];
    const without = folder ? [work.get(folder)!.blob] : [];
    if (await hasUnpushed(clone, { mains: mains?.get(name), without, since }))
      found.push(folder ?? outer ?? toBytes(name));
  }
  return found;
}

/** Of the `nested` repositories, which land as plain files, those with a stash or commits that HEAD lacks. */
export async function findLeftInNested(context: LandingContext, nested: BytePath[]): Promise<BytePath[]> {
  const found: BytePath[] = [];
  for (const folder of nested) {
    const inner = checkedOut(context, folder);
    if (inner && (await hasUnpushed(inner, { without: ['HEAD'], since: sinceOf(context) }))) found.push(folder);
  }
  return found;
}

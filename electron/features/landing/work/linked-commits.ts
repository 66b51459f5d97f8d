// The commits that a landing points submodules at.
import { inSentence } from '../../../../shared/words';
import { toText } from '../../../base/byte-paths';
import { Refusal } from '../../../base/refusal';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import type { Edit, UserGit } from '../../../git';
import { because } from '../../../process';
import { MODE } from '../../../snapshots';
import { areOnRemotes, FETCH, FROM_DISK, notReached } from '../../../worktrees';
import type { LandingContext } from './context';
import { cloneIn, isLink, mainClone, ownClone, urlIn } from './submodules';
import { diffTrees } from '../repository/trees';

export interface LinkedCommit {
  folder: string;
  commit: string;
  /** The session's and the main checkout's clones of the submodule. */
  own: UserGit | null;
  main: UserGit | null;
  /** What `.gitmodules` gives, where there is no clone. */
  url: string | null;
}

/** The commits of the added and moved submodules in `edits`, and of those that are added or move inside them. */
export async function listLinked(context: LandingContext, tree: string, edits: Edit[]): Promise<LinkedCommit[]> {
  const linked: LinkedCommit[] = [];
  const add = async (link: LinkedCommit, { before }: Edit) => {
    linked.push(link);
    const holder = await holderOf(link);
    if (!holder) return;
    const earlier = before?.mode === MODE.submodule && (await holder.resolve(before.blob));
    const from = earlier || (await holder.emptyTree());
    for (const edit of (await diffTrees(holder, from, link.commit)).filter(isLink)) {
      const inner = async (git: UserGit | null) =>
        git && cloneIn(git, (await git.resolve(link.commit)) ?? from, edit.path);
      const [own, main] = [await inner(link.own), await inner(link.main)];
      const url = own || main ? null : await urlIn(holder, link.commit, edit.path);
      await add({ folder: `${link.folder}/${toText(edit.path)}`, commit: edit.after!.blob, own, main, url }, edit);
    }
  };
  for (const edit of edits) {
    const [own, main] = [await ownClone(context, tree, edit.path), await mainClone(context, tree, edit.path)];
    const url = own || main ? null : await urlIn(context.main, tree, edit.path);
    await add({ folder: toText(edit.path), commit: edit.after!.blob, own, main, url }, edit);
  }
  return linked;
}

async function holderOf({ own, main, commit }: LinkedCommit) {
  for (const clone of [own, main]) if (await clone?.resolve(commit)) return clone;
  return null;
}

/**
 * Refuses to point a submodule at a commit that nobody else could check out. A local landing also takes one that the
 * main checkout has as its own, and goes by the last fetch where the remote does not answer. Returns notes.
 */
export async function requireFetchable(context: LandingContext, linked: LinkedCommit[], pushing: boolean) {
  const notes: string[] = [];
  for (const link of linked) {
    const { folder, commit, own, main, url } = link;
    const where = `The submodule ${inSentence(folder)} is at ${commit.slice(0, 7)}`;
    const holder = await holderOf(link);
    // A commit that was linked by its id may be in neither clone.
    const clone = holder ?? own ?? main;
    if (!pushing && main && (await reaches(main, commit, ['HEAD', '--branches']))) continue;

    const isThere = clone
      ? await areOnRemotes(clone, [commit], context.signal)
      : !!url && (await isAtUrl(context, url, commit));
    if (isThere) continue;
    if (!clone && isThere === null) {
      // Nobody here has needed it, so it may be private or optional.
      notes.push(`${where}. Its remote could not be asked whether it has that commit.`);
      continue;
    }
    if (!clone)
      throw new Refusal(
        `${where}, which ${url ? 'its remote lacks' : 'has no address in .gitmodules'}, so nobody could check it out.`,
      );
    if (!holder)
      throw new Refusal(`${where}, which no clone here has. Fetch it in the main checkout's submodule first.`);
    if (!(await reaches(holder, commit, isThere === null ? ['--remotes', '--tags'] : ['--remotes'])))
      throw new Refusal(`${where}, which was never pushed, so nobody else could check it out. Push it first.`);
    if (isThere === false)
      throw new Refusal(`${where}, which its remote no longer has, so nobody else could check it out. Push it again.`);
    if (pushing) throw new Refusal(`${where}, and its remote could not be asked whether it has that. Try again later.`);
    notes.push(`${where}. Its remote could not be asked whether it still has that commit.`);
  }
  return notes;
}

/** Gives the main checkout's clones the commits, so that they check out there whatever becomes of the remote. */
export async function copyToMain(linked: LinkedCommit[]): Promise<void> {
  for (const link of linked) {
    const { folder, commit, main } = link;
    const holder = await holderOf(link);
    if (!holder || !main) continue;
    await main
      .run([
        ...FROM_DISK,
        ...FETCH,
        '--update-shallow',
        await holder.gitFolder(),
        `${commit}:refs/turnwise/landed/${commit}`,
      ])
      .catch(because(`The commit of ${inSentence(folder)} could not be copied to the main checkout's submodule.`));
  }
}

const reaches = async (git: UserGit, commit: string, tips: string[]) =>
  (await notReached(git, [commit], tips)).length === 0;

/** Asks from an empty repository. The address is a file's word, so it gets only the protocols that git gives a submodule. */
function isAtUrl({ main, signal }: LandingContext, url: string, commit: string) {
  return inTemporaryFolder(async (folder) => {
    const git = main.at(folder).with({ GIT_PROTOCOL_FROM_USER: '0' });
    await git.run(['init', '--bare', '--template=', `--object-format=${commit.length > 40 ? 'sha256' : 'sha1'}`]);
    const empty = git.with({ GIT_DIR: folder });
    await empty.run(['remote', 'add', '--', 'origin', url]);
    return areOnRemotes(empty, [commit], signal);
  });
}

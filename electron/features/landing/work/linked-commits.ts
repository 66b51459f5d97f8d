// The commits that a landing points submodules at. A remote-tracking ref says only where a commit once was.
import { inSentence } from '../../../../shared/words';
import { toText } from '../../../base/byte-paths';
import { Refusal } from '../../../base/refusal';
import { listRemotes, QUICK_FETCH_MS, type Edit, type UserGit } from '../../../git';
import { because, Failure } from '../../../process';
import { MODE } from '../../../snapshots';
import { FROM_DISK } from '../../../worktrees';
import type { LandingContext } from './context';
import { cloneIn, isLink, mainClone, ownClone } from './submodules';
import { diffTrees } from '../repository/trees';

const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];

export interface LinkedCommit {
  folder: string;
  commit: string;
  /** The session's and the main checkout's clones of the submodule. */
  own: UserGit | null;
  main: UserGit | null;
}

/** The commits of the moved submodules in `edits`, and of those that move inside them. */
export async function listLinked(context: LandingContext, tree: string, edits: Edit[]): Promise<LinkedCommit[]> {
  const linked: LinkedCommit[] = [];
  const add = async (folder: string, { before, after }: Edit, own: UserGit | null, main: UserGit | null) => {
    const link = { folder, commit: after!.blob, own, main };
    linked.push(link);
    const holder = await holderOf(link);
    if (!holder || before?.mode !== MODE.submodule || !(await holder.resolve(before.blob))) return;
    for (const edit of (await diffTrees(holder, before.blob, link.commit)).filter(isLink)) {
      const inner = async (git: UserGit | null) =>
        git && cloneIn(git, (await git.resolve(link.commit)) ?? before.blob, edit.path);
      await add(`${folder}/${toText(edit.path)}`, edit, await inner(own), await inner(main));
    }
  };
  for (const edit of edits) {
    const [own, main] = [await ownClone(context, tree, edit.path), await mainClone(context, tree, edit.path)];
    await add(toText(edit.path), edit, own, main);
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
    const { folder, commit, own, main } = link;
    const where = `The submodule ${inSentence(folder)} is at ${commit.slice(0, 7)}`;
    const holder = await holderOf(link);
    // A commit that was linked by its id may be in neither clone.
    const clone = holder ?? own ?? main;
    if (!clone && context.present) continue;
    if (!pushing && main && (await reaches(main, commit, ['HEAD', '--branches']))) continue;

    const isThere = clone && (await isOnARemote(clone, commit, context.signal));
    if (isThere) continue;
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

const reaches = async (git: UserGit, commit: string, tips: string[], input = '') =>
  !!(await git.resolve(commit)) &&
  !(await git.text(['rev-list', '--max-count=1', '--ignore-missing', '--stdin', commit, '--not', ...tips], { input }));

/** Null if a remote that may have it does not answer. It moves no ref. */
async function isOnARemote(git: UserGit, commit: string, signal?: AbortSignal): Promise<boolean | null> {
  const limits = { timeoutMs: QUICK_FETCH_MS, signal };
  let answer: false | null = false;
  for (const remote of await listRemotes(git)) {
    try {
      const refs = (await git.lines(['ls-remote', '--', remote], limits)).map((line) => line.split('\t'));
      const isThere = () => reaches(git, commit, [], refs.map(([tip]) => `^${tip}\n`).join(''));
      if (await isThere()) return true;
      // The branch that has it may have moved on.
      const tips = refs.flatMap(([tip, name = '']) => (/^refs\/(heads|tags)\/[^^]+$/.test(name) ? `${tip}\n` : []));
      if (tips.length > 0) await git.run([...FETCH, '--stdin', '--', remote], { ...limits, input: tips.join('') });
      if (await isThere()) return true;
    } catch (error) {
      if (!(error instanceof Failure) || signal?.aborted) throw error;
      answer = null;
    }
  }
  return answer;
}

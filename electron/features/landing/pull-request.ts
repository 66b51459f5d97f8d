import which from 'which';
import type { Landing } from '../../../shared/landing';
import type { UserGit } from '../../git';
import { because, runProgram, type Failure } from '../../process';
import { compareLink } from './forge';
import { splitMessage } from './messages';
import { hasBranches, type Push } from './target';

const ASKING_MS = 10_000;

/** Without one fetch from where the push goes, nothing tells which commits are public. */
export async function fetchOnce(main: UserGit, remote: string, signal?: AbortSignal): Promise<void> {
  if (await hasBranches(main, remote)) return;
  const [url, branches] = [await main.remoteUrl(remote, 'push'), `refs/heads/*:refs/remotes/${remote}/*`];
  await main
    .run(['fetch', '--no-tags', '--no-write-fetch-head', '--', url, branches], { signal })
    .catch(because(`The push to ${remote} failed.`));
}

/** Pushes from `tempWorktree`, where a pre-push hook finds the files that are being pushed. */
export async function push(main: UserGit, tempWorktree: UserGit, commit: string, to: Push, signal?: AbortSignal) {
  const url = await main.remoteUrl(to.remote, 'push');
  // Git reads a relative path from the checkout that it runs in.
  const git = url.startsWith('.') ? main : tempWorktree;
  const ref = `refs/heads/${to.branch}`;
  try {
    await git.run(['push', '--', to.remote, `${commit}:${ref}`], { signal });
  } catch (error) {
    if (!signal?.aborted) return because(`The push to ${to.remote} failed.`)(error);
    // The remote may have taken it before the cancel, and the next push must then build on it.
    const there = await git
      .text(['ls-remote', '--', url, ref], { signal: AbortSignal.timeout(ASKING_MS) })
      .catch(() => '');
    if (!there.startsWith(commit)) throw error;
    await main.run(['update-ref', `refs/remotes/${to.remote}/${to.branch}`, commit]);
  }
}

/** The work is pushed by now, so whatever goes wrong here is only a note. */
export async function openPullRequest(
  git: UserGit,
  { remote, branch, base }: Push,
  message: string,
  signal?: AbortSignal,
): Promise<{ pushed: NonNullable<Landing['pushed']>; note?: string }> {
  const gh = await which('gh', { path: git.env.PATH, nothrow: true });
  let note = 'The GitHub CLI (gh) is not installed, so no pull request was opened.';
  if (signal?.aborted) {
    note = 'It was cancelled only after the push, so no pull request was opened.';
  } else if (gh) {
    const { subject, body } = splitMessage(message);
    const args = ['pr', 'create', '--base', base, '--head', branch, '--title', subject, '--body', body];
    const said = await runProgram(gh, args, { cwd: git.cwd, env: git.env }).then(
      ({ output }) => ({ opened: true, text: output.toString() }),
      (error: Failure) => ({ opened: /already exists/.test(error.output), text: error.output }),
    );
    const url = said.text.match(/https?:\/\/\S+/g)?.at(-1) ?? null;
    if (said.opened) return { pushed: { remote, branch, url, opened: true } };
    note = `gh could not open a pull request: ${said.text}`;
  }
  // As written it may use an alias, and as rewritten it may name a mirror.
  const urls = [await git.config(`remote.${remote}.url`), await git.remoteUrl(remote, 'fetch')];
  const links = urls.flatMap((url) => (url && compareLink(url, base, branch)) || []);
  const url = links.find((link) => new URL(link).hostname.includes('.')) ?? links[0] ?? null;
  return { pushed: { remote, branch, url, opened: false }, note };
}

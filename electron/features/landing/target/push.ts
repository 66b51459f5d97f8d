import { messageOf } from '../../../base/refusal';
import { fetchBranch, QUICK_FETCH_MS, trackingName, trackingRef, type RemoteBranch, type UserGit } from '../../../git';
import { because } from '../../../process';
import type { LandingContext } from '../work/context';
import { findOwnRemoteBranch, findRemoteBase } from './push-target';
import { hasBranches } from './target';
import type { TempRepository } from '../work/temp-repository';

const ASKING_MS = 10_000;

/** Fetches the base and the session's branch, and asks the forge about its request. Returns why that failed, if it did. */
export async function fetchNews(context: LandingContext, into: string): Promise<string | null> {
  const { main, signal } = context;
  const base = await findRemoteBase(main, into);
  const own = await findOwnRemoteBranch(context, into, base);
  // The forge first, so that the fetch has any merge that it tells of.
  await context.refreshRequest();
  for (const one of [base, own]) {
    // Without one whole fetch, nothing tells which commits are public.
    const isFirst = one === base && !(await hasBranches(main, base.remote));
    const source = one === own || isFirst ? await main.remoteUrl(one.remote, 'push') : one.remote;
    const limits = isFirst ? { signal } : { signal, timeoutMs: QUICK_FETCH_MS };
    try {
      await fetchBranch(main, isFirst ? { ...one, branch: '' } : one, limits, source);
    } catch (error) {
      signal?.throwIfAborted();
      if (isFirst) because(`The push to ${one.remote} failed.`)(error);
      return `${trackingName(one)} could not be fetched, so this goes by the last fetch. ${messageOf(error)}`;
    }
  }
  return null;
}

/** Pushes from the temporary repository, where a pre-push hook finds the branch and the files that are being pushed. */
export async function push(
  main: UserGit,
  temp: TempRepository,
  commit: string,
  to: RemoteBranch,
  signal?: AbortSignal,
) {
  const url = await main.remoteUrl(to.remote, 'push');
  const ref = `refs/heads/${to.branch}`;
  // Git reads a relative path from the checkout that it runs in.
  const [git, source] = url.startsWith('.')
    ? [main, commit]
    : [temp.git, await temp.git.text(['symbolic-ref', 'HEAD'])];
  try {
    await git.run(['push', '--no-follow-tags', '--', to.remote, `${source}:${ref}`], { signal });
  } catch (error) {
    if (!signal?.aborted) return because(`The push to ${to.remote} failed.`)(error);
    // The remote may have taken it before the cancel, and the next push must then build on it.
    const there = await git
      .text(['ls-remote', '--', url, ref], { signal: AbortSignal.timeout(ASKING_MS) })
      .catch(() => '');
    if (!there.startsWith(commit)) throw error;
  }
  await main.run(['update-ref', '-m', 'update by push', trackingRef(to), commit]).catch(console.error);
}

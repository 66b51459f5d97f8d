// A remote-tracking ref says only where a commit once was, so these ask the remote.
import { listRemotes, QUICK_FETCH_MS, type UserGit } from '../git';
import { Failure } from '../process';

export const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-auto-gc',
];

/** Those of `commits` that are not in the history of `tips`, which are ids or options such as `--branches`. */
export async function notReached(git: UserGit, commits: string[], tips: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const known = await git.resolveAll(commits);
  const options = tips.filter((tip) => tip.startsWith('--'));
  const range = [...commits, ...tips.filter((tip) => !options.includes(tip)).map((tip) => `^${tip}`)];
  const args = ['rev-list', '--ignore-missing', '--stdin', '--not', ...options, '--'];
  const left = new Set(await git.lines(args, { input: range.map((name) => `${name}\n`).join('') }));
  return commits.filter((commit, index) => !known[index] || left.has(commit));
}

/** Whether remotes have all of `commits` at this moment. Null if one that may have them does not answer. */
export async function areOnRemotes(git: UserGit, commits: string[], signal?: AbortSignal): Promise<boolean | null> {
  const { lacking, allAnswered } = await askRemotes(git, await listRemotes(git), commits, signal);
  return lacking.length === 0 || (allAnswered ? false : null);
}

/** Finds those of `commits` that none of `remotes` has at this moment. It moves no ref. */
export async function askRemotes(git: UserGit, remotes: string[], commits: string[], signal?: AbortSignal) {
  const limits = { timeoutMs: QUICK_FETCH_MS, signal };
  let [lacking, allAnswered] = [commits, true];
  for (const remote of remotes) {
    if (lacking.length === 0) break;
    try {
      const refs = (await git.lines(['ls-remote', '--', remote], limits)).map((line) => line.split('\t'));
      const all = refs.map(([tip = '']) => tip);
      lacking = await notReached(git, lacking, all);
      // The branch that has one may have moved on.
      const tips = refs.flatMap(([tip, name = '']) => (/^refs\/(heads|tags)\/[^^]+$/.test(name) ? `${tip}\n` : []));
      if (lacking.length === 0 || tips.length === 0) continue;
      await git.run([...FETCH, '--stdin', '--', remote], { ...limits, input: tips.join('') });
      lacking = await notReached(git, lacking, all);
    } catch (error) {
      if (!(error instanceof Failure) || signal?.aborted) throw error;
      allAnswered = false;
    }
  }
  return { lacking, allAnswered };
}

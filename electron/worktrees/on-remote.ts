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

/** Whether remotes have all of `commits` at this moment. Null if one that may have them does not answer. It moves no ref. */
export async function areOnRemotes(git: UserGit, commits: string[], signal?: AbortSignal): Promise<boolean | null> {
  const limits = { timeoutMs: QUICK_FETCH_MS, signal };
  let [lacking, answer]: [string[], false | null] = [commits, false];
  for (const remote of await listRemotes(git)) {
    try {
      const refs = (await git.lines(['ls-remote', '--', remote], limits)).map((line) => line.split('\t'));
      const all = refs.map(([tip = '']) => tip);
      const look = async () => (lacking = await notReached(git, lacking, all)).length === 0;
      if (await look()) return true;
      // The branch that has one may have moved on.
      const tips = refs.flatMap(([tip, name = '']) => (/^refs\/(heads|tags)\/[^^]+$/.test(name) ? `${tip}\n` : []));
      if (tips.length > 0) await git.run([...FETCH, '--stdin', '--', remote], { ...limits, input: tips.join('') });
      if (await look()) return true;
    } catch (error) {
      if (!(error instanceof Failure) || signal?.aborted) throw error;
      answer = null;
    }
  }
  return answer;
}

// The commits from before a session that a stale copy would take back.
import { splitBytes, toText, type BytePath } from '../../../base/byte-paths';
import type { UserGit } from '../../../git';

/** This many count whichever files they changed, also one that is gone since. */
const NEWEST_COMMITS = 200;
export const LATEST_OF_A_FILE = 5;
/** Git tries each name at every tree entry, so with more of them it is quicker to read every commit's changes. */
const MOST_PATHSPECS = 10;

export interface OlderCommits {
  /** Newest first. */
  older: string[];
  /** Those of them that the base got after `since`. */
  recent: Set<string>;
}

/** Of the base's commits below `start`: the newest, those after the second `since`, and the latest of each `edited` file. */
export async function listOlderCommits(
  git: UserGit,
  { start, tips, since }: { start: string; tips: string[]; since: number },
  edited: BytePath[],
): Promise<OlderCommits> {
  const forks = await git.lines(['merge-base', start, ...tips], { expect: [0, 1] });
  if (forks.length === 0) return { older: [], recent: new Set() };
  const [newest, recent] = await Promise.all([
    git.lines(['rev-list', '--no-merges', `--max-count=${NEWEST_COMMITS}`, ...forks, '--']),
    recentCommits(git, forks, since),
  ]);
  const latest = newest.length < NEWEST_COMMITS ? [] : await latestCommits(git, forks[0]!, edited);
  return { older: [...new Set([...newest, ...recent, ...latest])], recent: new Set(recent) };
}

/** By when the branch got them, since a merge brings commits with older dates. */
async function recentCommits(git: UserGit, tips: string[], since: number) {
  const old = await git.lines(['rev-list', '--first-parent', '--max-count=1', `--min-age=${since}`, ...tips, '--']);
  return git.lines(['rev-list', '--no-merges', ...tips, '--not', ...old, '--']);
}

/** Reads history only as far as it must, which is to each file's fifth change or to the one that added it. */
async function latestCommits(git: UserGit, tip: string, files: BytePath[]): Promise<string[]> {
  const wanted = new Map((await presentAmong(git, tip, files)).map((file) => [file, LATEST_OF_A_FILE]));
  if (wanted.size === 0 || (await isPartialClone(git))) return [];
  const commits = new Set<string>();
  for await (const { commit, status, path } of changesBelow(git, tip, [...wanted.keys()])) {
    const left = wanted.get(path);
    if (!left) continue;
    commits.add(commit);
    if (left > 1 && status !== 'A') wanted.set(path, left - 1);
    else if (wanted.delete(path) && wanted.size === 0) break;
  }
  return [...commits];
}

async function presentAmong(git: UserGit, commit: string, files: BytePath[]) {
  // Git takes one name a line.
  const names = files.filter((file) => !file.includes('\n'));
  if (names.length === 0) return [];
  const input = Buffer.from(names.map((file) => `${commit}:${file}\n`).join(''), 'latin1');
  const types = await git.lines(['cat-file', '--batch-check=%(objecttype)'], { input });
  return names.filter((_, index) => types[index] === 'blob');
}

/** Such a clone would fetch each old version from its remote, one by one. */
const isPartialClone = async (git: UserGit) =>
  (await git.run(['config', '--get-regexp', String.raw`^remote\..*\.promisor$`], { expect: [0, 1] })).code === 0;

/** Newest first. It may give the changes of other files too. */
async function* changesBelow(git: UserGit, tip: string, files: BytePath[]) {
  const names = files.length > MOST_PATHSPECS ? [] : files.map((file) => `:(top,literal)${toText(file)}`);
  const log = ['-c', 'log.follow=false', 'log', '--no-show-signature', '--no-merges', '--format=%H'];
  const diff = ['--root', '--name-status', '-z', '--no-renames', '--no-relative'];
  const { child, ended, cancel } = git.start([...log, ...diff, tip, '--', ...names]);
  child.stdin.end();
  let [rest, commit, status] = ['', '', ''];
  try {
    for await (const chunk of child.stdout.setEncoding('latin1')) {
      const fields = splitBytes((rest + chunk) as BytePath, '\0');
      rest = fields.pop()!;
      for (const field of fields) {
        if (status) yield { commit, status, path: field };
        else if (field.trim().length > 1) commit = field;
        status = !status && field.trim().length === 1 ? field.trim() : '';
      }
    }
    const { code, failure } = await ended;
    if (code !== 0) throw failure();
  } finally {
    cancel();
  }
}

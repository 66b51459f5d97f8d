import { parseChanges, type UserGit } from '../../git';
import { digestOf } from './match';

export interface AddedLine {
  /** In the newer version, from 1. */
  line: number;
  digest: string;
}

/** By path, the lines that were added between two commits or trees, or by one commit. */
export async function addedLines(git: UserGit, range: string[]): Promise<Map<string, AddedLine[]>> {
  const diff = ['diff-tree', '-r', '-M', '--root', '--no-commit-id'];
  const options = [
    '--patch',
    '--unified=0',
    '--inter-hunk-context=0',
    '--full-index',
    '--no-ext-diff',
    '--no-textconv',
  ];
  const patch = (await git.run([...diff, ...options, ...range])).output.toString('latin1');
  // A patch quotes paths, so its parts are told by their blobs.
  const byBlobs = new Map<string, AddedLine[]>();
  let [lines, line] = [[] as AddedLine[], 0];
  for (const text of patch.split('\n')) {
    const [, before, after] = /^index (\w+)\.\.(\w+)/.exec(text) ?? [];
    const hunk = /^@@ \S+ \+(\d+)/.exec(text)?.[1];
    if (text.startsWith('diff ')) line = 0;
    else if (before) byBlobs.set(`${/^0+$/.test(before) ? '' : before} ${after}`, (lines = []));
    else if (hunk) line = Number(hunk);
    else if (line > 0 && text.startsWith('+')) lines.push({ line: line++, digest: digestOf(text.slice(1)) });
  }
  const changes = parseChanges(await git.fields([...diff, '-z', '--raw', ...range]));
  return new Map(
    changes.map(({ path, before, after }) => [path, byBlobs.get(`${before?.blob ?? ''} ${after?.blob}`) ?? []]),
  );
}

/** By commit, what a rebase, a cherry-pick or a new message keeps of it: its author's date and address. */
export async function stampsOf(git: UserGit, revisions: string[], listed: string[] = []): Promise<Map<string, string>> {
  const args = ['rev-list', '--no-commit-header', '--ignore-missing', '--format=%H %at %ae', ...revisions];
  const rows = await git.lines([...args, '--stdin', '--'], { input: listed.map((commit) => `${commit}\n`).join('') });
  return new Map(rows.map((row) => [row.slice(0, row.indexOf(' ')), row.slice(row.indexOf(' ') + 1)]));
}

/** The commits that a commit's message lists as `git merge --squash` does. */
export async function squashedCommits(git: UserGit, commit: string): Promise<string[]> {
  const message = await git.text(['rev-list', '-1', '--no-commit-header', '--format=%B', commit, '--']);
  return Array.from(message.matchAll(/^commit (\w{40,})\nAuthor: /gm), ([, name]) => name!);
}

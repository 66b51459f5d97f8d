import type { Chart } from '../../../shared/memory';
import { UserGit } from '../../git';
import { sha256 } from './chart';
import { MAX_FILE_BYTES, type Checkout } from './checkout';

/** Gives a test of whether checking out one of the repository's branches, or applying a stash, would make a chart true. */
export async function searchBranches({ root }: Checkout) {
  const git = UserGit.in(root);
  const tips = new Set(await git.lines(['for-each-ref', '--format=%(objectname)', 'refs/heads']));
  const stashes = await git.lines(['rev-list', '--walk-reflogs', '--ignore-missing', 'refs/stash', '--']);
  // A stash keeps its untracked files in its third parent.
  const places = [...[...tips].map((tip) => [tip]), ...stashes.map((stash) => [stash, `${stash}^3`])];
  const hashes = new Map<string, string[]>();

  /** With either line end. No filter runs, since one could download the file. */
  async function hashesOf(blob: string) {
    const cached = hashes.get(blob);
    if (cached) return cached;
    const bytes = await git.readBlob(blob);
    const withCrlf = Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
    const found = [sha256(bytes), sha256(withCrlf)];
    hashes.set(blob, found);
    return found;
  }

  return async ({ files }: Chart) => {
    let possible = places;
    for (const [file, hash] of Object.entries(files)) {
      if (possible.length === 0 || file.includes('\n')) return false;
      const commits = possible.flat();
      const input = commits.map((commit) => `${commit}:${file}\n`).join('');
      const answers = await git.lines(['cat-file', '--batch-check'], { input });
      const holding = new Set<string>();
      for (const [index, answer] of answers.entries()) {
        const [, blob, size] = /^(\w+) blob (\d+)$/.exec(answer) ?? [];
        if (blob && Number(size) <= MAX_FILE_BYTES && (await hashesOf(blob)).includes(hash))
          holding.add(commits[index]!);
      }
      possible = possible.filter((place) => place.some((commit) => holding.has(commit)));
    }
    return possible.length > 0;
  };
}

import { toText } from '../../base/byte-paths';
import type { Git } from '../../git';
import type { Position } from '../objects/snapshot';

/** The tips of the branches that outlast a session. Its own goes when it lands, with all that was undone on it. */
export async function lastingTips(git: Git, { branch }: Position): Promise<string[]> {
  const own = branch ? [`--exclude=${toText(branch).replace('refs/heads/', '')}`] : [];
  return [...new Set(await git.lines(['rev-parse', ...own, '--branches', '--remotes'], { expect: [0, 128] }))];
}

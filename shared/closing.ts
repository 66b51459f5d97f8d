/** What removing a worktree would destroy, because no commit can hold it. */
export interface Loss {
  path: string;
  kind: 'ignored' | 'filtered' | 'nested-repository' | 'detached-commits';
}

export const LOSS_KINDS: Record<Loss['kind'], string> = {
  ignored: 'ignored by git',
  filtered: 'partly removed by a git filter',
  'nested-repository': 'nested repository',
  'detached-commits': 'commits on no branch',
};

export type CloseResult =
  | { status: 'closed'; committed: boolean; branch: string | null }
  | { status: 'needs-consent'; losses: Loss[] };

export interface SweepResult {
  /** Ids of the sessions whose snapshots expired. */
  expired: string[];
  freedBytes: number;
}

import type { Api } from '../../../shared/contract';
import type { NewSession } from '../../../shared/new-session';
import { count } from '../../../shared/words';
import { TOO_LATE, within } from '../../base/deadline';

/** The advice is not worth a long wait. */
const WAIT_MS = 5000;

type Request = Pick<NewSession, 'projectId' | 'folder' | 'base' | 'withChanges'>;

/** What a new worktree lacks, and the flag that would have given it that. */
export async function adviseOnBase(api: Api, { projectId, folder, base, withChanges }: Request): Promise<string[]> {
  const state = await within(WAIT_MS, api.projects.baseState({ projectId, folder, base })).catch(() => null);
  if (!state || state === TOO_LATE) return [];
  const { behind, uncommitted } = state;
  return [
    behind &&
      `The base is ${count(behind.commits, 'commit')} behind ${behind.upstream}. \`--base ${behind.upstream}\` starts from that.`,
    uncommitted > 0 &&
      !withChanges &&
      `The checkout has uncommitted changes to ${count(uncommitted, 'file')}. \`--with-changes\` takes them along.`,
  ].flatMap((text) => text || []);
}

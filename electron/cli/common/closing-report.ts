import { fateOf, LOSS_KINDS, type CloseResult } from '../../../shared/closing';
import type { Api } from '../../../shared/contract';
import { Refusal } from '../../base/refusal';
import { listEntry, printable, say } from './output';
import type { Target } from './target';

/** A settings file that cannot be read stops every sweep, and must not stop these commands. */
export const onlyCopies = (api: Api, sessionId?: string) =>
  api.snapshots.sweep({ dryRun: true, discard: sessionId }).then(
    ({ kept }) => kept,
    () => [],
  );

export async function reportClosing(
  { api, session, sessionId }: Target,
  result: CloseResult,
  cleansUp = false,
): Promise<void> {
  if (result.status === 'needs-consent') {
    const losses = result.losses.map((loss) => `  ${listEntry(loss.path)} (${LOSS_KINDS[loss.kind]})`);
    const advice = `${fateOf(result.losses)} Nothing was removed. Move them elsewhere, or run \`turnwise close --remove-worktree --force\`.`;
    throw new Refusal(['The worktree has things in it that no commit can hold:', ...losses, advice].join('\n'));
  }
  const saved = result.committed && !result.branchDeleted ? ` Its uncommitted work is now on ${result.branch}.` : '';
  say(`Closed "${session.name}".${saved}`);
  if (result.branchDeleted) say(`Deleted ${result.branch}, which held nothing of its own.`);
  else if (cleansUp && session.ownWorktree)
    say(`${result.branch} stays, since it has work that has not landed, or was there before.`);
  else if (!result.committed && result.branch !== session.branch) say(`Its work is on ${result.branch}.`);
  for (const text of result.warnings) say(`Warning: ${text}`);
  if (result.setAside.length > 0) {
    const [only] = await onlyCopies(api, sessionId);
    const where = only ? `in ${printable(only.folder)}` : 'with the session';
    const heading = `No commit holds these, so they are set aside ${where}:`;
    say([heading, ...result.setAside.map((file) => `  ${listEntry(file)}`)].join('\n'));
  }
}

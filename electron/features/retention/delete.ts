import { existsSync } from 'node:fs';
import type { DeleteResult } from '../../../shared/closing';
import type { Caller } from '../../../shared/environment';
import { Refusal } from '../../base/refusal';
import type { Core, Session } from '../../sessions';
import { markClonesOfDeleted, workBranchOf } from '../../worktrees';
import { finishSession, forgetLandings, handOnLandings, landingsOf, openLanding } from '../landing';
import { findOnlyCopies } from './only-copies';
import type { Retention } from './retention';

/** Work that has not landed stays on the session's branch. What no commit can hold goes only with `force`. */
export async function deleteSession(
  core: Core,
  retention: Retention,
  session: Session,
  { force, caller }: { force: boolean; caller: Caller | null },
): Promise<DeleteResult> {
  const { id, name, ownWorktree, cwd } = session.row;
  const requireClosed = () => {
    if (session.state !== 'closed') throw new Refusal(`"${name}" is open. Close it first. Nothing was deleted.`);
  };
  requireClosed();
  const hasRepository = existsSync(session.root) || (ownWorktree && existsSync(cwd));
  const landing = hasRepository ? await openLanding(core, id, caller) : null;
  const finished = landing && ownWorktree ? await finishSession(landing.read, force) : null;
  const losses = finished?.status === 'needs-consent' ? finished.losses.map(({ path }) => path) : null;
  const only = await findOnlyCopies(session, session.row.expired ? undefined : landingsOf(session));
  // All in one answer, since `force` then stands for all of it.
  if (losses || (only && !force)) {
    const paths = [
      ...new Set([losses, only?.unheld, only?.undone?.files, only?.setAside].flatMap((some) => some ?? [])),
    ];
    return { status: 'needs-consent', paths, unsent: only?.unsent ?? [], problem: only?.problem ?? null };
  }

  await retention.sweep({ discard: id });
  const context = landing?.read();
  if (context) {
    await handOnLandings(context);
    await forgetLandings(context);
  }
  await session.locked(async (session) => {
    requireClosed();
    await core.context.events.emit('deleting', session);
    await session.files.remove();
    core.sessions.delete(session);
    await markClonesOfDeleted(session).catch(console.error);
  });
  const branch = context ? await workBranchOf(context.main, session) : null;
  const isKept = ownWorktree && (await context?.main.tipOf(`refs/heads/${branch}`));
  return { status: 'deleted', keptBranch: isKept ? branch : null };
}

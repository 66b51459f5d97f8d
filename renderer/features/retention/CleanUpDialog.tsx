import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { describeUnsent, type Unsent } from '../../../shared/closing';
import { count, listSome } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { messageOf } from '../../lib/errors';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Checkbox } from '../../ui/fields';
import { RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { showSuccess } from '../../ui/toasts';

/** A session that was passed over. With `paths`, only the user's word is missing. */
type Kept = { session: Session; why: string; paths?: string[] };

async function removeOne(
  session: Session,
  deletes: boolean,
  force: boolean,
): Promise<Kept | { branch: string | null }> {
  const request = { sessionId: session.id, force };
  const only = (paths: string[], problem?: string | null, unsent: Unsent[] = []) => ({
    session,
    paths,
    why: [
      problem ?? (paths.length > 0 && `No commit holds ${listSome(paths, 8)}.`),
      unsent.length > 0 && describeUnsent(unsent),
    ]
      .filter(Boolean)
      .join(' '),
  });
  try {
    if (deletes) {
      const result = await api.sessions.delete(request);
      return result.status === 'deleted'
        ? { branch: result.keptBranch }
        : only(result.paths, result.problem, result.unsent);
    }
    const result = await api.landing.finish(request);
    if (result.status === 'needs-consent') return only(result.losses.map(({ path }) => path));
    return { branch: result.branchDeleted ? null : result.branch };
  } catch (error) {
    return { session, why: messageOf(error) };
  }
}

/** Removes the worktrees of closed sessions, or `deletes` the sessions too. Closing it stops after the present one. */
export function CleanUpDialog({ sessions, deletes }: { sessions: Session[]; deletes: boolean }) {
  const close = useCloseDialog();
  const [kept, setKept] = useState<Kept[]>();
  const [consent, setConsent] = useState(false);
  const [done, setDone] = useState(0);
  const isShown = useRef(true);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);

  const asked = kept?.filter(({ paths }) => paths).map(({ session }) => session);
  const targets = asked ?? sessions;
  const action = useMutation({
    mutationFn: async () => {
      const outcomes = [];
      for (const session of targets) {
        if (!isShown.current) break;
        setDone(outcomes.length);
        outcomes.push(await removeOne(session, deletes, consent));
      }
      const gone = outcomes.filter((outcome) => 'branch' in outcome);
      const branches = gone.flatMap(({ branch }) => branch ?? []);
      const what = deletes ? `Deleted ${count(gone.length, 'session')}.` : `Removed ${count(gone.length, 'worktree')}.`;
      if (gone.length > 0)
        showSuccess(`${what}${branches.length > 0 ? ` These branches stay: ${listSome(branches, 5)}.` : ''}`);
      const left = outcomes.filter((outcome) => 'why' in outcome);
      setConsent(false);
      if (left.length > 0) setKept(left);
      else close();
    },
  });

  const verb = deletes ? 'Delete' : 'Clean up';
  const label = action.isPending ? `${done + 1} of ${targets.length}` : kept ? `${verb} anyway` : verb;
  return (
    <Dialog
      title={`${verb} ${count((kept ?? sessions).length, 'session')}?`}
      description={`${deletes ? 'Their turns, snapshots and worktrees go for good' : 'Their worktrees go, and they can still be reviewed and resumed'}. Work that has not landed is first committed to its branch, which stays. A branch that has landed, or has no work, is deleted.`}
      submit={
        targets.length > 0
          ? { label, variant: deletes || kept ? 'danger' : 'primary', action, disabled: !!kept && !consent }
          : undefined
      }
    >
      {kept ? (
        kept.map(({ session, why }) => (
          <Note key={session.id} tone="attention">
            {`“${session.name}” was kept. ${why}`}
          </Note>
        ))
      ) : (
        <RowList label="Sessions" items={sessions}>
          {({ name, pinned }) => (
            <>
              <bdi className="flex-1 truncate">{name}</bdi>
              {pinned && <span className="text-sm text-attention">pinned</span>}
            </>
          )}
        </RowList>
      )}
      {!!asked?.length && (
        <Checkbox label="I do not need what no commit holds" checked={consent} onChange={setConsent} />
      )}
    </Dialog>
  );
}

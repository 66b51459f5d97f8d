import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { fateOf, LOSS_KINDS, setAsideNote, type Loss } from '../../../shared/closing';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { leaveSession, useNavigation } from '../../state/navigation';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Checkbox } from '../../ui/fields';
import { PathWithRemark, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { showError, showSuccess } from '../../ui/toasts';
import { UnsavedOnClose } from './UnsavedOnClose';

/** With `losses` it finishes a clean-up that needs the user's word, which also deletes a branch that has landed. */
export function CloseDialog({ session, losses: found }: { session: Session; losses?: Loss[] }) {
  const close = useCloseDialog();
  const settings = useQuery({ queryKey: ['settings', 'get'], queryFn: () => api.settings.get() });
  const [removeWorktree, setRemoveWorktree] = useState(!!found);
  const [losses, setLosses] = useState(found ?? null);
  const [consent, setConsent] = useState(false);

  const action = useMutation({
    mutationFn: async () => {
      const request = { sessionId: session.id, force: consent || (!!losses && !deletes) };
      const result = await (found && removeWorktree
        ? api.landing.finish(request)
        : api.sessions.close({ ...request, removeWorktree }));
      if (result.status === 'needs-consent') return setLosses(result.losses);
      close();
      if (useNavigation.getState().sessionId === session.id) leaveSession();
      for (const text of result.warnings) showError(text);
      const work =
        !result.branchDeleted && (result.committed || result.branch !== session.branch)
          ? ` Its work is committed to ${result.branch}.`
          : '';
      showSuccess(
        `Closed “${session.name}”.${work}${result.setAside.length > 0 ? ` ${setAsideNote(result.setAside)}` : ''}`,
      );
    },
  });

  const deletes = !!losses?.some(({ kind }) => kind !== 'ignored');
  const kept =
    settings.status === 'success' && !session.pinned ? ` for ${count(settings.data.retentionDays, 'day')}` : '';
  return (
    <Dialog
      title={`Close “${session.name}”?`}
      description={`This ends the agent and all that it started. Its turns stay open to review${kept}, under Closed sessions.`}
      submit={
        losses
          ? deletes
            ? { label: 'Delete and close', variant: 'danger', action, disabled: !consent }
            : { label: 'Set aside and close', action }
          : { label: 'Close session', action, autoFocus: true }
      }
    >
      {session.workingSince !== null && <Note tone="attention">A turn is running, and will be cut short.</Note>}
      {session.queue.length > 0 && (
        <Note tone="info">The prompts that you queued are kept, and wait for your word if you resume.</Note>
      )}
      <UnsavedOnClose session={session} />
      {session.ownWorktree && !session.folderGone && (
        <Checkbox
          label="Also remove the worktree"
          checked={removeWorktree}
          onChange={(checked) => {
            setRemoveWorktree(checked);
            setLosses(null);
            setConsent(false);
          }}
        >
          Uncommitted work is first committed to <code>{session.branch}</code>, or to a branch beside it if that has
          been pushed. A branch stays if it has any work. Ignored files that cannot be made again are set aside, and
          come back if you resume.
        </Checkbox>
      )}
      {losses && (
        <>
          <Note tone="attention">No commit can hold the things listed here. {fateOf(losses)}</Note>
          <RowList label="What no commit can hold" items={losses}>
            {({ path, kind }) => <PathWithRemark path={path}>{LOSS_KINDS[kind]}</PathWithRemark>}
          </RowList>
          {deletes && (
            <Checkbox autoFocus label="I do not need what is deleted" checked={consent} onChange={setConsent} />
          )}
        </>
      )}
    </Dialog>
  );
}

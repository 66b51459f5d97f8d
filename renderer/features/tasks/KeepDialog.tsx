import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Attempt } from '../../../shared/tasks';
import { count } from '../../../shared/words';
import { isOpen, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Checkbox } from '../../ui/fields';
import { RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { showError, showSuccess } from '../../ui/toasts';
import { UnsavedOnClose } from '../sessions';

interface Props {
  session: Session;
  /** The original, if it has turns after the one that was tried again. */
  ahead: Attempt | undefined;
}

export function KeepDialog({ session, ahead }: Props) {
  const close = useCloseDialog();
  const others = useWorkspace().sessions.filter(
    (other) => other.taskId === session.taskId && other.id !== session.id && isOpen(other),
  );
  const [removeWorktrees, setRemoveWorktrees] = useState(false);
  const action = useMutation({
    mutationFn: async () => {
      const { closed, notes, problems } = await api.tasks.keep({ sessionId: session.id, removeWorktrees });
      close();
      showSuccess([`Kept “${session.name}”, and closed ${count(closed.length, 'other')}.`, ...notes].join('\n'));
      problems.forEach(showError);
    },
  });
  return (
    <Dialog
      title={`Keep “${session.name}”?`}
      description="The others are closed. You can still review or resume them, under Closed sessions."
      submit={{ label: 'Keep it and close the rest', action, autoFocus: true }}
    >
      {ahead && ahead.sessionId !== session.id && (
        <Note tone="attention">
          This attempt lacks the {count(ahead.laterTurns, 'turn')} that the original has after turn {ahead.lastTurn?.n}.
          To have that work too, use “Bring a turn over from another session…”.
        </Note>
      )}
      <RowList label="To be closed" items={others}>
        {({ name, workingSince }) => (
          <>
            <bdi className="truncate">{name}</bdi>
            {workingSince !== null && (
              <span className="ml-auto shrink-0 text-sm text-attention">its turn will be cut short</span>
            )}
          </>
        )}
      </RowList>
      {others.map((other) => (
        <UnsavedOnClose key={other.id} session={other} named />
      ))}
      <Checkbox label="Also remove their worktrees" checked={removeWorktrees} onChange={setRemoveWorktrees}>
        Uncommitted work is first committed to each one’s branch. Build output that cannot be made again is set aside,
        and a worktree with anything else that no commit can hold stays.
      </Checkbox>
    </Dialog>
  );
}

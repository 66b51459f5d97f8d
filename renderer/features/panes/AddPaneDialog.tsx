import type { Session } from '../../../shared/workspace';
import { agentName, openSessions, useWorkspace } from '../../engine/workspace';
import { usePanes } from '../../state/navigation';
import { Modal } from '../../ui/Dialog';
import { closeDialog } from '../../ui/dialog-state';
import { Picker } from '../../ui/Picker';

export function AddPaneDialog({ onPick }: { onPick: (session: Session) => void }) {
  const workspace = useWorkspace();
  const panes = usePanes(workspace);
  return (
    <Modal label="Show a session side by side">
      <Picker
        label="Sessions"
        placeholder="Choose a session to show side by side"
        items={openSessions(workspace).filter((session) => !panes.includes(session))}
        textOf={(session) => `${session.name} ${agentName(session, workspace)}`}
        onPick={(session) => {
          closeDialog();
          onPick(session);
        }}
      >
        {(session) => (
          <>
            <bdi className="truncate">{session.name}</bdi>
            <span className="min-w-16 flex-1 truncate text-sm text-muted">
              {agentName(session, workspace)} · {workspace.projects.find(({ id }) => id === session.projectId)?.label}
            </span>
          </>
        )}
      </Picker>
    </Modal>
  );
}

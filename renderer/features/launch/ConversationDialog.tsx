import { useQueries } from '@tanstack/react-query';
import type { EarlierConversation } from '../../../shared/forks';
import type { Project } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { moment } from '../../lib/format';
import { Modal } from '../../ui/Dialog';
import { Loading } from '../../ui/Loading';
import { Note } from '../../ui/Note';
import { Picker } from '../../ui/Picker';
import { newSessionDialog } from './dialogs';
import { setConversation } from './form';

/** Lists the project's conversations that began in a plain terminal. */
export function ConversationDialog({ project }: { project: Project }) {
  const agents = useWorkspace().agents?.filter(({ path, detection }) => path && detection === 'signals') ?? [];
  const lists = useQueries({
    queries: agents.map(({ id: agent }) => ({
      queryKey: ['forks', 'earlier', project.id, agent],
      queryFn: ({ signal }: { signal: AbortSignal }) => api.forks.earlier({ projectId: project.id, agent }, { signal }),
    })),
  });
  // What arrives late goes last, so that the row under the cursor stays.
  const items = lists.toSorted((a, b) => a.dataUpdatedAt - b.dataUpdatedAt).flatMap(({ data }) => data ?? []);
  const nameOf = ({ agent }: EarlierConversation) => agents.find(({ id }) => id === agent)?.shortName;
  const problems = lists.flatMap(({ error }, index) => (error ? `${agents[index]!.name}: ${error.message}` : []));
  return (
    <Modal wide label={`Continue a conversation of ${project.label}`}>
      <Picker
        label="Conversations"
        placeholder="Search the conversations that began in a plain terminal"
        items={items}
        textOf={(item) => `${item.title} ${nameOf(item)}`}
        pending={
          lists.some(({ isPending }) => isPending) && (
            <div className="px-3.5 py-2.5">
              <Loading>Asking the agents…</Loading>
            </div>
          )
        }
        onPick={(item) => {
          setConversation(project.id, item);
          newSessionDialog.open({ project });
        }}
      >
        {(item) => (
          <>
            <bdi className="flex-1 truncate text-left">{item.title}</bdi>
            <span className="shrink-0 text-sm text-muted">
              {nameOf(item)} · {moment(item.updatedAt)}
            </span>
          </>
        )}
      </Picker>
      {problems.length > 0 && (
        <div className="max-h-40 shrink-0 overflow-y-auto border-t p-2.5">
          <Note tone="info">{problems.join('\n')}</Note>
        </div>
      )}
    </Modal>
  );
}

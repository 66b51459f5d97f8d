import { useMutation } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import type { Retry } from '../../../shared/forks';
import { MAX_TASK_AGENTS } from '../../../shared/tasks';
import type { Turn } from '../../../shared/turns';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { useTypedText } from '../../lib/typed-text';
import { showTask } from '../../state/navigation';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Field, TextArea } from '../../ui/fields';
import { Note } from '../../ui/Note';
import { AgentChoiceFields } from '../launch';

export function RetryDialog({ session, turn }: { session: Session; turn: Turn }) {
  const close = useCloseDialog();
  const installed = useWorkspace().agents?.filter(({ path, detection }) => path && detection !== 'manual') ?? [];
  const first = installed.find(({ id }) => id === session.agent) ?? installed[0];
  const [attempts, setAttempts] = useState<Retry['attempts']>(first ? [{ agent: first.id }] : []);
  const [prompt, setPrompt] = useTypedText(`retry ${session.id} ${turn.n}`, turn.prompt);
  const action = useMutation({
    mutationFn: async () => {
      const taskId = await api.forks.retry({ sessionId: session.id, turn: turn.n, prompt: prompt.trim(), attempts });
      setPrompt();
      close();
      showTask(taskId, session.projectId);
    },
  });

  return (
    <Dialog
      wide
      title={`Try turn ${turn.n} again`}
      description="Each attempt starts from before that turn, in a worktree of its own. You then compare them with the original."
      submit={{
        label: `Start ${count(attempts.length, 'attempt')}`,
        action,
        disabled: attempts.length === 0 || !prompt.trim(),
      }}
    >
      <Field label="Prompt">
        <TextArea autoFocus rows={4} value={prompt} onChange={setPrompt} />
      </Field>
      {!first && <Note tone="attention">No agent is installed.</Note>}
      {attempts.map((attempt, index) => {
        const agent = installed.find(({ id }) => id === attempt.agent);
        const change = (next: typeof attempt) => setAttempts(attempts.with(index, next));
        return (
          <div
            key={index}
            role="group"
            aria-label={`Attempt ${index + 1}`}
            className="grid grid-cols-[10rem_1fr_auto] items-end gap-3"
          >
            <Field label="Agent">
              <select
                className="field"
                value={attempt.agent}
                onChange={(event) => change({ agent: event.target.value })}
              >
                {installed.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </select>
            </Field>
            <div>
              {agent && (
                <AgentChoiceFields
                  agent={agent}
                  unset={agent.id === session.agent ? 'As in the original' : undefined}
                  value={attempt}
                  onChange={(choice) => change({ ...choice, agent: agent.id })}
                />
              )}
            </div>
            <IconButton
              icon={X}
              label="Remove this attempt"
              className="mb-1"
              onClick={() => setAttempts(attempts.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      {first && attempts.length < MAX_TASK_AGENTS - 1 && (
        <Button
          variant="quiet"
          icon={Plus}
          className="self-start"
          onClick={() => setAttempts([...attempts, { agent: first.id }])}
        >
          Add an attempt
        </Button>
      )}
    </Dialog>
  );
}

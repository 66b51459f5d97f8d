import { useMutation } from '@tanstack/react-query';
import { Minus, Plus } from 'lucide-react';
import { MAX_TASK_AGENTS } from '../../../shared/tasks';
import { count } from '../../../shared/words';
import type { Agent, Project } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { typedStore, useTypedText } from '../../lib/typed-text';
import { showTask } from '../../state/navigation';
import { IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Field, TextArea } from '../../ui/fields';
import { Note } from '../../ui/Note';
import { AskToCheck, useTrustedChecks } from '../checks';
import { AgentChoiceFields, BaseField, BaseOffers, useAgentChoices, useBaseState } from '../launch';
import { NEW_TASK } from './commands';

const BLANK = { name: '', base: '', verify: false, withChanges: false, counts: {} as Record<string, number> };
/** The half-filled form of each project. */
const useForms = typedStore<typeof BLANK>('new-task');

export function NewTaskDialog({ project }: { project: Project }) {
  const close = useCloseDialog();
  const installed = useWorkspace().agents?.filter(({ path, detection }) => path && detection !== 'manual') ?? [];
  const form = { ...BLANK, ...useForms((forms) => forms[project.id]) };
  const setForm = (next?: typeof BLANK) => useForms.setState({ [project.id]: next });
  const [prompt, setPrompt] = useTypedText('task');
  const { counts } = form;
  const set = (change: Partial<typeof form>) => setForm({ ...form, ...change });
  const checks = useTrustedChecks(project.id);
  const choices = useAgentChoices();
  const baseState = useBaseState(project.id, form.base.trim() || undefined);

  // The first two to begin with, or the only one twice.
  const countOf = (agent: Agent) =>
    counts[agent.id] ?? (installed.length === 1 ? 2 : Number(installed.indexOf(agent) < 2));
  const agents = installed.flatMap((agent) => Array.from({ length: countOf(agent) }, () => agent.id));

  const action = useMutation({
    mutationFn: async () => {
      const taskId = await api.tasks.start({
        projectId: project.id,
        agents,
        prompt: prompt.trim(),
        name: form.name.trim() || undefined,
        base: form.base.trim() || undefined,
        withChanges: form.withChanges && baseState?.uncommitted !== 0,
        choices: choices.all,
        verify: form.verify,
      });
      choices.remember();
      setPrompt();
      setForm();
      close();
      showTask(taskId, project.id);
    },
  });

  return (
    <Dialog
      title={NEW_TASK}
      description={`Each works in its own worktree of ${project.label}, from the same commit. Compare them, and keep one.`}
      submit={{
        label: agents.length < 2 ? 'Choose two or more' : `Start ${count(agents.length, 'agent')}`,
        action,
        disabled: agents.length < 2 || !prompt.trim(),
      }}
    >
      <Field label="Prompt">
        <TextArea autoFocus rows={4} value={prompt} onChange={setPrompt} />
      </Field>
      {installed.length === 0 && <Note tone="attention">No agent is installed.</Note>}
      <ul aria-label="Agents" className="grid grid-cols-2 gap-2 empty:hidden">
        {installed.map((agent) => (
          <AgentCount
            key={agent.id}
            name={agent.name}
            value={countOf(agent)}
            full={agents.length >= MAX_TASK_AGENTS}
            onChange={(value) => set({ counts: { ...counts, [agent.id]: value } })}
          />
        ))}
      </ul>
      {installed.map(
        (agent) =>
          countOf(agent) > 0 && (
            <AgentChoiceFields key={agent.id} named agent={agent} {...choices.fieldsOf(agent.id)} />
          ),
      )}
      <div className="flex gap-3">
        <Field label="Name" hint="optional">
          <input
            dir="auto"
            className="field"
            placeholder="From the prompt"
            value={form.name}
            onChange={(event) => set({ name: event.target.value })}
          />
        </Field>
        <BaseField project={project} disabled={false} value={form.base} onChange={(base) => set({ base })} />
      </div>
      <BaseOffers state={baseState} withChanges={form.withChanges} onChange={set} />
      <AskToCheck checks={checks} checked={form.verify} onChange={(verify) => set({ verify })} />
    </Dialog>
  );
}

interface AgentCountProps {
  name: string;
  value: number;
  full: boolean;
  onChange: (value: number) => void;
}

function AgentCount({ name, value, full, onChange }: AgentCountProps) {
  const step = (by: number, disabled: boolean) => ({
    disabled,
    className: 'disabled:opacity-30',
    onClick: () => onChange(value + by),
  });
  return (
    <li
      className={`flex h-9 items-center gap-1 rounded-lg border pr-1.5 pl-3 ${value > 0 ? 'border-accent/60 bg-background' : 'text-muted'}`}
    >
      <span className="flex-1 truncate font-medium">{name}</span>
      <IconButton icon={Minus} label={`One ${name} fewer`} {...step(-1, value === 0)} />
      <span aria-live="polite" className="w-4 text-center tabular-nums">
        {value}
      </span>
      <IconButton icon={Plus} label={`One more ${name}`} {...step(1, full)} />
    </li>
  );
}

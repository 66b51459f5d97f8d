import { useMutation } from '@tanstack/react-query';
import { CircleDot, GitPullRequest, MessagesSquare, Search, X } from 'lucide-react';
import { split } from 'shlex';
import type { Project } from '../../../shared/workspace';
import { liveSessionIn, useWorkspace } from '../../engine/workspace';
import { useTypedText } from '../../lib/typed-text';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Checkbox, Choice, Field, TextArea } from '../../ui/fields';
import { AskToCheck, useTrustedChecks } from '../checks';
import { SharedFolderWarning } from '../sessions';
import { createSession, FIRST_PROMPT } from './actions';
import { useAgentChoices } from './agent-choices';
import { AgentChoiceFields } from './AgentChoiceFields';
import { useBaseState } from './base-state';
import { BaseField } from './BaseField';
import { BaseOffers } from './BaseOffers';
import { conversationDialog, startFromDialog } from './dialogs';
import { BLANK, setSource, useForms } from './form';
import { StartInField } from './StartInField';

export function NewSessionDialog({ project }: { project: Project }) {
  const close = useCloseDialog();
  const workspace = useWorkspace();
  const agents = workspace.agents?.filter((agent) => agent.path) ?? [];
  const form = { ...BLANK, ...useForms((forms) => forms[project.id]) };
  const setForm = (next?: typeof BLANK) => useForms.setState({ [project.id]: next });
  const set = (change: Partial<typeof BLANK>) => setForm({ ...form, ...change });

  const agent = agents.find(({ id }) => id === form.agent) ?? agents[0];
  const takesPrompt = agent?.detection !== 'manual';
  const checks = useTrustedChecks(project.id);
  const [draft, setDraft] = useTypedText(FIRST_PROMPT);
  const prompt = (takesPrompt && draft.trim()) || undefined;
  const other = form.inCheckout ? liveSessionIn(project.root, workspace) : undefined;
  const choices = useAgentChoices();
  const base = (!form.inCheckout && form.base.trim()) || undefined;
  const baseState = useBaseState(project.id, base);
  const { source } = form;
  const conversation = form.conversation?.agent === agent?.id ? form.conversation : null;
  const hasOwnBranch = !form.inCheckout && source?.kind !== 'pr';
  const branch = (hasOwnBranch && form.branch.trim()) || undefined;

  const action = useMutation({
    mutationFn: async () => {
      const { started } = await createSession({
        projectId: project.id,
        agent: agent!.id,
        name:
          form.name.trim() ||
          (source?.kind === 'issue'
            ? source.title.slice(0, 200)
            : conversation?.title.split('\n')[0]!.slice(0, 48) || undefined),
        ...choices.all[agent!.id],
        base,
        branch,
        ...(source && { [source.kind]: source.number }),
        withChanges: hasOwnBranch && form.withChanges && baseState?.uncommitted !== 0,
        folder: (!form.startIn && conversation?.folder) || `${project.root}/${form.startIn}`,
        conversation: conversation?.id,
        prompt,
        verify: form.verify && prompt !== undefined,
        worktree: !form.inCheckout,
        addDirs: linesOf(form.addDirs),
        args: wordsOf(form.args),
      });
      choices.remember();
      if (prompt) setDraft();
      setForm();
      started.catch(() => setForm(useForms.getState()[project.id] ?? form));
      close();
    },
  });

  return (
    <Dialog
      title={`New session in ${project.label}`}
      back={{
        label: 'Continue a conversation…',
        icon: MessagesSquare,
        run: () => conversationDialog.open({ project }),
      }}
      onCancel={() => {
        setSource(project.id, null);
        setForm();
      }}
      submit={{ label: other ? 'Start anyway' : 'Start', action, disabled: !agent }}
    >
      {source && (
        <div className="flex items-center gap-2 rounded-lg border bg-background py-1 pr-1 pl-3">
          {source.kind === 'pr' ? <GitPullRequest className="text-muted" /> : <CircleDot className="text-muted" />}
          <p className="flex-1 truncate">
            From {source.kind === 'pr' ? 'pull request' : 'issue'} #{source.number}: <bdi>{source.title}</bdi>
          </p>
          <IconButton icon={X} label="Do not start from it" onClick={() => setSource(project.id, null)} />
        </div>
      )}
      {conversation && (
        <div className="flex items-center gap-2 rounded-lg border bg-background py-1 pr-1 pl-3">
          <MessagesSquare className="text-muted" />
          <p className="flex-1 truncate">
            Continues <bdi>“{conversation.title}”</bdi>
          </p>
          <IconButton icon={X} label="Do not continue it" onClick={() => set({ conversation: null })} />
        </div>
      )}
      <Choice
        label="Agent"
        options={agents.map(({ id, shortName }) => ({ value: id, label: shortName }))}
        value={agent?.id}
        onChange={(id) => set({ agent: id })}
      />
      {agent && <AgentChoiceFields agent={agent} {...choices.fieldsOf(agent.id)} />}
      <div className="flex gap-3">
        <Field label="Name" hint="optional">
          <input
            autoFocus
            dir="auto"
            className="field"
            placeholder="From the first prompt"
            value={form.name}
            onChange={(event) => set({ name: event.target.value })}
          />
        </Field>
        <BaseField
          project={project}
          disabled={form.inCheckout}
          value={form.base}
          onChange={(typed) => set({ base: typed })}
        />
      </div>
      {hasOwnBranch && (
        <div className="flex items-end gap-2">
          <Field label="Branch" hint="new or existing">
            <input
              spellCheck={false}
              className="field font-mono"
              placeholder="From the first prompt"
              value={form.branch}
              onChange={(event) => set({ branch: event.target.value })}
            />
          </Field>
          <Button icon={Search} className="mb-0.5" onClick={() => startFromDialog.open({ project })}>
            Start from…
          </Button>
        </div>
      )}
      <StartInField projectId={project.id} value={form.startIn} onChange={(startIn) => set({ startIn })} />
      {hasOwnBranch && <BaseOffers state={baseState} withChanges={form.withChanges} onChange={set} />}
      {takesPrompt && (
        <Field label="First prompt" hint="optional">
          <TextArea rows={source?.prompt ? 8 : 3} value={draft} onChange={setDraft} />
        </Field>
      )}
      {takesPrompt && <AskToCheck checks={checks} checked={form.verify} onChange={(verify) => set({ verify })} />}
      <div className="flex gap-3">
        <ListField
          label="Extra folders"
          hint="one a line"
          example="~/code/design-system"
          value={form.addDirs}
          onChange={(addDirs) => set({ addDirs })}
        />
        <ListField
          label="Arguments"
          hint="as in a shell"
          example="--verbose"
          value={form.args}
          onChange={(args) => set({ args })}
        />
      </div>
      <Checkbox
        label="Work in the checkout itself"
        checked={form.inCheckout}
        onChange={(inCheckout) => set({ inCheckout })}
      >
        No branch or worktree is made: the agent edits the files that you have open.
      </Checkbox>
      {other && <SharedFolderWarning other={other} />}
    </Dialog>
  );
}

const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim() || []);

/** Splits at spaces outside quotes. Nothing is expanded. */
function wordsOf(line: string): string[] {
  try {
    return split(line);
  } catch {
    throw new Error('The arguments have a quote that is not closed, or end in a backslash.');
  }
}

interface ListFieldProps {
  label: string;
  hint: string;
  example: string;
  value: string;
  onChange: (value: string) => void;
}

function ListField({ label, hint, example, value, onChange }: ListFieldProps) {
  return (
    <Field label={label} hint={hint}>
      <textarea
        spellCheck={false}
        className="field max-h-28 flex-1 resize-none font-mono field-sizing-content"
        placeholder={example}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}

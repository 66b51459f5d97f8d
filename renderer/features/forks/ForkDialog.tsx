import { takesPrompts } from '../../../shared/shell';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { AgentChoice } from '../../../shared/settings';
import type { Turn } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { useTypedText } from '../../lib/typed-text';
import { showTerminal } from '../../state/navigation';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Choice, Field, TextArea } from '../../ui/fields';
import { Note } from '../../ui/Note';
import { AgentChoiceFields } from '../launch';

interface Props {
  session: Session;
  turn: Turn;
  /** Starts on another agent. */
  handsOver?: boolean;
}

export function ForkDialog({ session, turn: { n, outcome }, handsOver }: Props) {
  const close = useCloseDialog();
  const installed = useWorkspace().agents?.filter(({ path }) => path) ?? [];
  const other = installed.find(({ id, detection }) => id !== session.agent && detection !== 'manual');
  const [agentId, setAgentId] = useState((handsOver && other?.id) || session.agent);
  const [before, setBefore] = useState(outcome === 'running');
  const [choices, setChoices] = useState<Record<string, AgentChoice>>({});
  const agent = installed.find(({ id }) => id === agentId);
  const hasAgent = takesPrompts(agentId);
  const cut = { sessionId: session.id, turn: n, before };

  const needsBrief = hasAgent && agentId !== session.agent && (n > 1 || !before);
  const drafted = useQuery({
    queryKey: ['forks', 'brief', cut],
    queryFn: () => api.forks.brief(cut),
    enabled: needsBrief,
  });
  const [brief, setBrief] = useTypedText(`brief ${session.id} ${n} ${before}`, drafted.data);
  const [prompt, setPrompt] = useTypedText(`fork ${session.id}`);

  const action = useMutation({
    mutationFn: async () => {
      const texts = { prompt: (hasAgent && prompt.trim()) || undefined, brief: needsBrief ? brief : undefined };
      const { id } = await api.forks.create({ ...cut, ...choices[agentId], ...texts, agent: agentId });
      setPrompt();
      setBrief();
      close();
      showTerminal(id);
    },
  });

  return (
    <Dialog
      wide={needsBrief}
      title={`${agentId === session.agent ? 'Fork from' : 'Hand over at'} turn ${n}`}
      description={`A new session goes on from there, in a worktree of its own. “${session.name}” stays as it is.`}
      submit={{
        label: agentId === session.agent ? 'Fork' : 'Hand over',
        action,
        disabled: needsBrief && drafted.data === undefined,
      }}
    >
      <Choice
        label="Where"
        value={before}
        onChange={setBefore}
        options={[
          { value: true, label: `Before turn ${n}` },
          ...(outcome === 'running' ? [] : [{ value: false, label: `After turn ${n}` }]),
        ]}
      />
      <Choice
        label="Agent"
        value={agentId}
        onChange={setAgentId}
        options={installed.map(({ id, shortName }) => ({ value: id, label: shortName }))}
      />
      {agent && (
        <AgentChoiceFields
          agent={agent}
          unset={agentId === session.agent ? 'As in the original' : undefined}
          value={choices[agentId] ?? {}}
          onChange={(choice) => setChoices({ ...choices, [agentId]: choice })}
        />
      )}
      {hasAgent && (
        <Field label="Next prompt" hint="optional">
          <TextArea autoFocus rows={3} value={prompt} onChange={setPrompt} />
        </Field>
      )}
      {needsBrief && (
        <Field label="Brief" hint="all that the new agent is told of the earlier turns">
          <TextArea rows={9} className="font-mono text-sm" value={brief} onChange={setBrief} />
        </Field>
      )}
      {needsBrief && drafted.error && <Note tone="error">{drafted.error.message}</Note>}
    </Dialog>
  );
}

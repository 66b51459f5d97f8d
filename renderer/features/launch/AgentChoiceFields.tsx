import { useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import type { AgentChoice } from '../../../shared/settings';
import type { Agent } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Field } from '../../ui/fields';

interface Props {
  agent: Agent;
  /** Says whose fields they are, where a form has several agents'. */
  named?: boolean;
  /** What an empty field stands for. */
  unset?: string;
  value: AgentChoice;
  onChange: (choice: AgentChoice) => void;
}

/** Suggests the models that the agent lists, and takes any other as typed. */
export function AgentChoiceFields({
  agent: { id: agent, shortName, detection },
  named,
  unset = 'Its own default',
  value,
  onChange,
}: Props) {
  const suggestions = useId();
  const enabled = detection === 'signals';
  const models = useQuery({ queryKey: ['models', agent], queryFn: () => api.engine.models({ agent }), enabled });
  const modes = useQuery({ queryKey: ['modes', agent], queryFn: () => api.engine.permissionModes({ agent }), enabled });
  if (!enabled) return null;
  const { model = '', permissionMode = '' } = value;
  return (
    <div className="flex gap-3">
      <Field label={named ? `${shortName}’s model` : 'Model'}>
        <input
          list={suggestions}
          spellCheck={false}
          className="field font-mono"
          placeholder={unset}
          value={model}
          onChange={(event) => onChange({ ...value, model: event.target.value.trim() || undefined })}
        />
        <datalist id={suggestions}>
          {models.data?.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </Field>
      <Field label={named ? `${shortName}’s permissions` : 'Permissions'}>
        <select
          className="field flex-1"
          value={permissionMode}
          onChange={(event) => onChange({ ...value, permissionMode: event.target.value || undefined })}
        >
          {[...new Set(['', ...(modes.data ?? []), permissionMode])].map((mode) => (
            <option key={mode} value={mode}>
              {mode || unset}
            </option>
          ))}
        </select>
      </Field>
    </div>
  );
}

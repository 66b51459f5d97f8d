import { Plus, Trash2, X } from 'lucide-react';
import { useState } from 'react';
import { useWorkspace } from '../../engine/workspace';
import { Button, IconButton } from '../../ui/Button';
import { Field } from '../../ui/fields';
import { newForm, titleOf, type AgentForm, type Variable } from './agent-forms';
import { ArgumentsField } from './fields';

export function Agents({ forms, onChange }: { forms: AgentForm[]; onChange: (forms: AgentForm[]) => void }) {
  const [chosen, choose] = useState<string>();
  const form = forms.find(({ key }) => key === chosen) ?? forms[0]!;
  const add = () => {
    const added = newForm();
    onChange([...forms, added]);
    choose(added.key);
  };
  return (
    <>
      <div className="flex items-center gap-2">
        <select
          aria-label="Agent"
          className="field flex-1"
          value={form.key}
          onChange={(event) => choose(event.target.value)}
        >
          {forms.map((each) => (
            <option key={each.key} value={each.key}>
              {titleOf(each)}
            </option>
          ))}
        </select>
        {!form.saved?.builtIn && (
          <Button icon={Trash2} onClick={() => onChange(forms.filter((each) => each !== form))}>
            Remove
          </Button>
        )}
        <Button icon={Plus} onClick={add}>
          Add your own
        </Button>
      </div>
      <AgentFields
        key={form.key}
        form={form}
        onChange={(patch) => onChange(forms.map((each) => (each === form ? { ...form, ...patch } : each)))}
      />
    </>
  );
}

function AgentFields({ form, onChange }: { form: AgentForm; onChange: (patch: Partial<AgentForm>) => void }) {
  const { saved, name, command, args, variables } = form;
  const found = useWorkspace().agents?.find(({ id }) => id === saved?.id);
  return (
    <>
      <div className="flex flex-col gap-1.5">
        <div className="grid grid-cols-[2fr_3fr] gap-2">
          <Field label="Name">
            <input
              autoFocus={!saved}
              dir="auto"
              className="field"
              placeholder={saved?.builtIn?.name ?? saved?.id}
              value={name}
              onChange={(event) => onChange({ name: event.target.value })}
            />
          </Field>
          <Field label="Program">
            <input
              className="field font-mono"
              spellCheck={false}
              placeholder={saved?.builtIn ? saved.builtIn.command || 'Your login shell' : (saved?.id ?? '~/bin/aider')}
              value={command}
              onChange={(event) => onChange({ command: event.target.value })}
            />
          </Field>
        </div>
        <p className="text-sm text-muted wrap-anywhere">
          {found && command === saved?.command && (found.path ? `Found at ${found.path}. ` : 'Not found. ')}
          {!saved?.builtIn && 'Its turns are estimated from terminal activity. '}
          Changes apply to agents started afterwards.
        </p>
      </div>
      <div>
        <ArgumentsField
          label="Arguments"
          example="--model=opus"
          value={args}
          onChange={(all) => onChange({ args: all })}
        />
      </div>
      <Variables value={variables} onChange={(all) => onChange({ variables: all })} />
    </>
  );
}

function Variables({ value, onChange }: { value: Variable[]; onChange: (variables: Variable[]) => void }) {
  return (
    <div role="group" aria-label="Environment" className="flex flex-col items-start gap-1.5">
      <span className="font-medium">
        Environment <span className="font-normal text-muted">saved values are never shown</span>
      </span>
      {value.map((variable, index) => (
        <div key={index} className="grid w-full grid-cols-[2fr_3fr_auto] items-center gap-2">
          <input
            aria-label="Variable"
            autoFocus={!variable.name}
            readOnly={variable.saved}
            spellCheck={false}
            placeholder="NAME"
            className="field font-mono read-only:bg-transparent read-only:text-muted"
            value={variable.name}
            onChange={(event) => onChange(value.with(index, { ...variable, name: event.target.value }))}
          />
          <input
            aria-label={`Value of ${variable.name}`}
            spellCheck={false}
            autoComplete="off"
            placeholder={variable.saved ? 'Saved; type to replace it' : 'value'}
            className="field font-mono placeholder:font-sans"
            value={variable.value}
            onChange={(event) => onChange(value.with(index, { ...variable, value: event.target.value }))}
          />
          <IconButton icon={X} label={`Remove ${variable.name}`} onClick={() => onChange(value.toSpliced(index, 1))} />
        </div>
      ))}
      <Button variant="quiet" icon={Plus} onClick={() => onChange([...value, { name: '', value: '', saved: false }])}>
        Add a variable
      </Button>
    </div>
  );
}

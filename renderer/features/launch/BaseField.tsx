import { useId } from 'react';
import type { Project } from '../../../shared/workspace';
import { useBranches } from '../../engine/queries';
import { Field } from '../../ui/fields';

interface BaseFieldProps {
  project: Project;
  disabled: boolean;
  value: string;
  onChange: (base: string) => void;
}

/** Suggests the local branches, and takes any other ref as typed. */
export function BaseField({ project, disabled, value, onChange }: BaseFieldProps) {
  const suggestions = useId();
  const { data: branches } = useBranches(project.id);
  return (
    <Field label="Base" hint="branch, tag or commit">
      <input
        list={suggestions}
        spellCheck={false}
        className="field font-mono"
        placeholder={project.branch ?? 'HEAD'}
        disabled={disabled}
        value={disabled ? '' : value}
        onChange={(event) => onChange(event.target.value)}
      />
      <datalist id={suggestions}>
        {branches?.map((branch) => (
          <option key={branch} value={branch} />
        ))}
      </datalist>
    </Field>
  );
}

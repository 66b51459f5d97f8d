import type { ComponentProps, ReactNode } from 'react';
import { Field } from '../../ui/fields';

export function SettingRow({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <label className="flex items-center gap-2">
      <span className="flex-1">
        <span className="block font-medium">{label}</span>
        <span className="block text-sm text-muted">{hint}</span>
      </span>
      {children}
    </label>
  );
}

interface NumberProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  value: number;
  unit: string;
  /** An empty field gives NaN, which the engine refuses by name. */
  onChange: (value: number) => void;
}

export function NumberInput({ value, unit, onChange, ...props }: NumberProps) {
  return (
    <>
      <input
        type="number"
        required
        min={0}
        step="any"
        className="field w-18 [appearance:textfield] text-right tabular-nums [&::-webkit-inner-spin-button]:hidden"
        defaultValue={Number.isNaN(value) ? '' : value}
        onChange={(event) => onChange(event.target.valueAsNumber)}
        {...props}
      />
      <span className="w-7 text-sm text-muted">{unit}</span>
    </>
  );
}

interface ArgumentsProps {
  label: string;
  example: string;
  value: string[];
  onChange: (args: string[]) => void;
}

export function ArgumentsField({ label, example, value, onChange }: ArgumentsProps) {
  return (
    <Field label={label} hint="one a line">
      <textarea
        spellCheck={false}
        className="field max-h-28 resize-none font-mono field-sizing-content"
        placeholder={example}
        defaultValue={value.join('\n')}
        onChange={(event) => onChange(event.target.value.split('\n').flatMap((line) => line.trim() || []))}
      />
    </Field>
  );
}

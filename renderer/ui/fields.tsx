import { useId, type ComponentProps, type ReactNode } from 'react';

export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <label className="flex min-w-0 flex-1 flex-col gap-1.5">
      <span className="font-medium">
        {label} {hint && <span className="font-normal text-muted">{hint}</span>}
      </span>
      {children}
    </label>
  );
}

interface TextAreaProps extends Omit<ComponentProps<'textarea'>, 'onChange'> {
  onChange: (text: string) => void;
}

/** A browser puts the caret in front of the text that a field starts with, such as a kept draft. */
export const startAtEnd = (field: HTMLTextAreaElement | null) =>
  field?.setSelectionRange(field.value.length, field.value.length);

/** For prose in any script, such as a prompt. */
export function TextArea({ onChange, className = '', ...props }: TextAreaProps) {
  return (
    <textarea
      ref={startAtEnd}
      dir="auto"
      className={`field resize-none ${className}`}
      onChange={(event) => onChange(event.target.value)}
      {...props}
    />
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, onChange, children, ...props }: CheckboxProps) {
  return (
    <label className="flex gap-2.5">
      <input
        type="checkbox"
        className="checkbox mt-[3px]"
        onChange={(event) => onChange(event.target.checked)}
        {...props}
      />
      <span className="min-w-0">
        <span className="block font-medium">{label}</span>
        <span className="block text-sm text-muted wrap-anywhere">{children}</span>
      </span>
    </label>
  );
}

interface ChoiceProps<T> {
  label: string;
  options: { value: T; label: string }[];
  value: T;
  onChange: (value: T) => void;
}

/** Radio buttons drawn as one segmented control. */
export function Choice<T>({ label, options, value, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="flex flex-wrap gap-0.5 rounded-lg border bg-background p-0.5">
      {options.map((option) => (
        <label
          key={option.label}
          className="relative grow rounded-md px-2.5 py-1 text-center font-medium text-muted hover:text-text has-checked:bg-active has-checked:text-text"
        >
          <input
            type="radio"
            name={name}
            className="absolute inset-0 size-full appearance-none rounded-md"
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}

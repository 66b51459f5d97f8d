import type { EditableSettings, Preferences, Setting, SettingField } from '../../../shared/settings';
import { fontStack } from '../../engine/preferences';
import { Checkbox, Choice, Field } from '../../ui/fields';
import { NumberInput, SettingRow } from './fields';

export interface SectionProps {
  value: EditableSettings;
  onChange: (patch: Partial<EditableSettings>) => void;
}

/** Draws the settings of a table from their declarations. */
export function DeclaredFields({ table, value, onChange }: SectionProps & { table: Record<string, Setting> }) {
  return Object.entries(table).map(
    ([key, { field }]) =>
      field && (
        <Control
          key={key}
          field={field}
          value={value[key as keyof EditableSettings]}
          onChange={(next) => onChange({ [key]: next })}
        />
      ),
  );
}

interface ControlProps<Value> {
  field: SettingField;
  value: Value;
  onChange: (value: Value) => void;
}

function Control({ field, value, onChange }: ControlProps<unknown>) {
  const { label, hint } = field;
  switch (field.control) {
    case 'checkbox':
      return (
        <Checkbox label={label} checked={value as boolean} onChange={onChange}>
          {hint}
        </Checkbox>
      );
    case 'choice': {
      const options = Object.entries(field.options).map(([option, text]) => ({ value: option, label: text }));
      return (
        <div className="flex items-center justify-between">
          <span className="font-medium">{label}</span>
          <Choice label={label} options={options} value={value} onChange={onChange} />
        </div>
      );
    }
    case 'number':
      return (
        <SettingRow label={label} hint={hint}>
          <NumberInput unit={field.unit} value={value as number} onChange={onChange} />
        </SettingRow>
      );
    case 'text':
      return (
        <div className="flex flex-col gap-1.5">
          <Field label={label}>
            <input
              className="field font-mono"
              spellCheck={false}
              placeholder={field.placeholder}
              value={value as string}
              onChange={(event) => onChange(event.target.value)}
            />
          </Field>
          <p className="text-sm text-muted">{hint}</p>
        </div>
      );
    case 'font':
      return <FontControl field={field} value={value as Preferences['terminalFont']} onChange={onChange} />;
  }
}

function FontControl({ field: { label, hint }, value: font, onChange }: ControlProps<Preferences['terminalFont']>) {
  return (
    <div className="flex items-end gap-2">
      <Field label={label} hint={hint}>
        <input
          className="field"
          spellCheck={false}
          placeholder="JetBrains Mono"
          style={{ fontFamily: fontStack(font.family) }}
          value={font.family}
          onChange={(event) => onChange({ ...font, family: event.target.value })}
        />
      </Field>
      <div className="flex items-center gap-2">
        <NumberInput
          aria-label={`${label} size`}
          unit="px"
          value={font.size}
          onChange={(size) => onChange({ ...font, size })}
        />
      </div>
    </div>
  );
}

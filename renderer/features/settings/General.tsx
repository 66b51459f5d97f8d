import type { EditableSettings } from '../../../shared/settings';
import { fontStack } from '../../engine/preferences';
import { Checkbox, Choice, Field } from '../../ui/fields';
import { ArgumentsField, NumberInput } from './fields';

export interface SectionProps {
  value: EditableSettings;
  onChange: (patch: Partial<EditableSettings>) => void;
}

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const;

const RENDERERS = [
  { value: 'auto', label: 'Automatic' },
  { value: 'webgl', label: 'WebGL' },
  { value: 'dom', label: 'DOM' },
] as const;

export function General({ value, onChange }: SectionProps) {
  const { terminalFont: font, editor } = value;
  return (
    <>
      <div className="flex items-center justify-between">
        <span className="font-medium">Theme</span>
        <Choice label="Theme" options={[...THEMES]} value={value.theme} onChange={(theme) => onChange({ theme })} />
      </div>
      <div className="flex items-end gap-2">
        <Field label="Font" hint="of the terminal and the editor">
          <input
            className="field"
            spellCheck={false}
            placeholder="JetBrains Mono"
            style={{ fontFamily: fontStack(font.family) }}
            value={font.family}
            onChange={(event) => onChange({ terminalFont: { ...font, family: event.target.value } })}
          />
        </Field>
        <div className="flex items-center gap-2">
          <NumberInput
            aria-label="Font size"
            unit="px"
            value={font.size}
            onChange={(size) => onChange({ terminalFont: { ...font, size } })}
          />
        </div>
      </div>
      <div className="flex items-center justify-between">
        <span className="font-medium">Terminal renderer</span>
        <Choice
          label="Terminal renderer"
          options={[...RENDERERS]}
          value={value.terminalRenderer}
          onChange={(terminalRenderer) => onChange({ terminalRenderer })}
        />
      </div>
      <Checkbox
        label="Notifications"
        checked={value.notifications}
        onChange={(notifications) => onChange({ notifications })}
      >
        When a session that you are not looking at needs you.
      </Checkbox>
      <Checkbox
        label="Keep agents running after quit"
        checked={value.keepAgentsRunning}
        onChange={(keepAgentsRunning) => onChange({ keepAgentsRunning })}
      >
        The desktop app leaves them at work, and finds them again when it next starts.
      </Checkbox>
      <div className="flex flex-col gap-1.5">
        <div className="flex items-start gap-2">
          <Field label="Your editor">
            <input
              className="field font-mono"
              spellCheck={false}
              placeholder="Found on your PATH"
              value={editor.command}
              onChange={(event) => onChange({ editor: { ...editor, command: event.target.value } })}
            />
          </Field>
          {editor.command && (
            <ArgumentsField
              label="Its arguments"
              example="{file}:{line}"
              value={editor.args}
              onChange={(args) => onChange({ editor: { ...editor, args } })}
            />
          )}
        </div>
        <p className="text-sm text-muted">
          For “Open in editor”. VS Code, Cursor, Zed, Sublime and IntelliJ need no arguments.
        </p>
      </div>
    </>
  );
}

import { PREFERENCES } from '../../../shared/settings';
import { Field } from '../../ui/fields';
import { DeclaredFields, type SectionProps } from './DeclaredFields';
import { ArgumentsField } from './fields';

export function General({ value, onChange }: SectionProps) {
  const { editor } = value;
  return (
    <>
      <DeclaredFields table={PREFERENCES} value={value} onChange={onChange} />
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

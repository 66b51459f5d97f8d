import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { settingsFile, type Settings } from '../shared/settings';
import { messageOf, Refusal } from './refusal';

const MAX_BYTES = 1024 * 1024;

function parseSettings(text: string): Settings {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw new Refusal(`line ${line}: ${cause.toLowerCase()}`);
  }
  const result = settingsFile.safeParse(value ?? {});
  if (result.success) return result.data;
  const causes = result.error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ` : '') + message);
  throw new Refusal(causes.join('; '));
}

/** `settings.json`, read again whenever it has changed. While it is malformed, the last good values hold. */
export class SettingsFile {
  #values = settingsFile.parse({});
  #problem: string | null = null;
  #stamp = '';

  constructor(readonly file: string) {}

  get values(): Settings {
    this.#refresh();
    return this.#values;
  }

  get problem(): string | null {
    this.#refresh();
    return this.#problem;
  }

  /** Keeps the file's comments and layout. */
  update(patch: Partial<Omit<Settings, 'agents'>>): Settings {
    if (this.problem) throw new Refusal(this.problem);
    let text = this.#read();
    for (const [key, value] of Object.entries(patch)) {
      text = applyEdits(text, modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
    }
    // It can hold an agent's API key.
    writeFileSync(`${this.file}.new`, text, { mode: 0o600 });
    renameSync(`${this.file}.new`, this.file);
    return this.values;
  }

  #read() {
    return existsSync(this.file) ? new TextDecoder().decode(readFileSync(this.file)) : '';
  }

  #refresh() {
    const stat = statSync(this.file, { throwIfNoEntry: false });
    const stamp = stat ? `${stat.ino} ${stat.size} ${stat.ctimeMs}` : '';
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    try {
      if (stat && stat.size > MAX_BYTES) throw new Refusal('it is over the limit of 1 MB');
      this.#values = parseSettings(this.#read());
      this.#problem = null;
    } catch (error) {
      const cause = messageOf(error).replace(/\.$/, '');
      this.#problem = `Cannot read ${this.file}: ${cause}. Correct it; no snapshots expire until then.`;
    }
  }
}

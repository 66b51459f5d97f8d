import { applyEdits, modify } from 'jsonc-parser';
import { renameSync, writeFileSync } from 'node:fs';
import { settingsFile, type Settings } from '../shared/settings';
import { parseJsonc, readConfigText } from './jsonc';
import { stampOf } from './paths';
import { messageOf, Refusal } from './refusal';

/** `settings.json`, read again whenever it has changed. While it is malformed, the last good values hold. */
export class SettingsFile {
  #values = settingsFile.parse({});
  #problem: string | null = null;
  #stamp = '';

  constructor(
    readonly file: string,
    /** Called soon after the file is found changed, by the app or by hand. */
    private readonly onChange = () => {},
  ) {}

  get values(): Settings {
    this.refresh();
    return this.#values;
  }

  get problem(): string | null {
    this.refresh();
    return this.#problem;
  }

  update(patch: Partial<Omit<Settings, 'agents'>>): Settings {
    const { memory, ...whole } = patch;
    return this.edit([
      ...Object.entries(whole).map(([key, value]) => ({ path: [key], value })),
      // The page knows only a part of `memory`, and the rest must stay.
      ...Object.entries(memory ?? {}).map(([key, value]) => ({ path: ['memory', key], value })),
    ]);
  }

  /** Keeps the file's comments and layout. An undefined value removes the setting. */
  edit(edits: { path: string[]; value: unknown }[]): Settings {
    if (this.problem) throw new Refusal(this.problem);
    let text = readConfigText(this.file);
    for (const { path, value } of edits) {
      text = applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
    }
    // It can hold an agent's API key.
    writeFileSync(`${this.file}.new`, text, { mode: 0o600 });
    renameSync(`${this.file}.new`, this.file);
    return this.values;
  }

  refresh(): void {
    const stamp = stampOf(this.file);
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    queueMicrotask(this.onChange);
    try {
      this.#values = parseJsonc(readConfigText(this.file), settingsFile);
      this.#problem = null;
    } catch (error) {
      const cause = messageOf(error).replace(/\.$/, '');
      this.#problem = `Cannot read ${this.file}: ${cause}. Correct it; no snapshots expire until then.`;
    }
  }
}

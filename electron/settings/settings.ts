import { settingsFile, type Settings } from '../../shared/settings';
import { parseJsonc, readConfigText } from '../base/jsonc';
import { applyEdit, editsBetween, type Edit } from '../base/jsonc-edits';
import { stampOf } from '../base/paths';
import { messageOf, Refusal } from '../base/refusal';
import { isLink, writeSettings } from './write';

/** A dangling link's target may be on a disk that is not mounted, and the defaults must not expire what it would keep. */
const DANGLING = 'a link to nothing';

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

  update(patch: Partial<Omit<Settings, 'agents'>>, more: Edit[] = []): Settings {
    const { memory, ...whole } = patch;
    const saved: Record<string, unknown> = this.values;
    return this.edit([
      ...Object.entries(whole).flatMap(([key, value]) => editsBetween([key], saved[key], value)),
      // The page knows only a part of `memory`, and the rest must stay.
      ...Object.entries(memory ?? {}).map(([key, value]) => ({ path: ['memory', key], value })),
      ...more,
    ]);
  }

  /** Keeps the file's comments and layout. */
  edit(edits: Edit[]): Settings {
    if (this.problem && this.#stamp !== DANGLING) throw new Refusal(this.problem);
    const text = edits.reduce(applyEdit, readConfigText(this.file));
    // Throws before a file is written that could not be read again.
    parseJsonc(text, settingsFile);
    writeSettings(this.file, text);
    return this.values;
  }

  refresh(): void {
    const stamp = this.#stampNow();
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    queueMicrotask(this.onChange);
    try {
      if (stamp === DANGLING) throw new Refusal(`it is ${DANGLING}`);
      this.#values = parseJsonc(readConfigText(this.file), settingsFile);
      this.#problem = null;
    } catch (error) {
      const cause = messageOf(error).replace(/\.$/, '');
      this.#problem = `Cannot read ${this.file}: ${cause}. Correct it; no snapshots expire until then.`;
    }
  }

  #stampNow() {
    try {
      return stampOf(this.file) || (isLink(this.file) ? DANGLING : '');
    } catch (error) {
      // Reading it then fails in the same way, and says why.
      return messageOf(error);
    }
  }
}

import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../sessions';
import { looksLikeSettings } from '../../snapshots';

const RECORD = 'checked-settings';
/** A check that passed with these fails without them, as after `git clean -fdx`. */
const INSTALLS = ['node_modules', '.venv', 'venv', 'vendor'];

/** Knows whether ignored files such as `.env` are as the last checks left them. No snapshot shows that. */
export class IgnoredSettings {
  #checked?: string | null;
  #suspended = false;

  constructor(private readonly session: Session) {}

  /** What is written while checks run may be their own. Says whether the files had changed before. */
  async suspend(): Promise<boolean> {
    const changed = await this.haveChanged();
    this.#suspended = true;
    return changed;
  }

  async resume(hasResults: boolean): Promise<void> {
    try {
      if (!hasResults) return;
      this.#checked = await this.#present();
      if (this.#checked) await this.session.files.write(RECORD, this.#checked);
    } finally {
      this.#suspended = false;
    }
  }

  async haveChanged(): Promise<boolean> {
    if (this.#suspended) return false;
    const checked = (this.#checked ??= await this.session.files.read(RECORD));
    const present = checked && (await this.#present());
    // Checks may have begun, or ended, during the look.
    return !!present && !this.#suspended && checked === this.#checked && present !== checked;
  }

  /** It stays the same when the files are set aside and brought back. */
  async #present() {
    const { watching, row } = this.session;
    const files = await watching?.shared.folder.ignoredFiles();
    const stamps = files?.flatMap(({ path, stats }) =>
      looksLikeSettings(path) ? `${path} ${stats.size} ${Math.round(stats.mtimeMs)}` : [],
    );
    stamps?.push(...INSTALLS.filter((name) => existsSync(join(row.cwd, name))));
    return stamps ? createHash('sha256').update(stamps.sort().join('\0')).digest('hex') : null;
  }
}

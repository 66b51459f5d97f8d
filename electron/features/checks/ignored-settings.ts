import { createHash } from 'node:crypto';
import { withoutSlash } from '../../base/byte-paths';
import type { Session } from '../../sessions';
import { looksLikeSettings, packagesStamp } from '../../snapshots';

const RECORD = 'checked-settings';

/** Knows whether ignored files such as `.env`, and the installed packages, are as the last checks left them. No snapshot shows that. */
export class IgnoredSettings {
  #checked?: string | null;
  #suspended = false;

  constructor(private readonly session: Session) {}

  /** What is written while checks run may be their own. Says whether the files had changed before. */
  async suspend(snapshot: string): Promise<boolean> {
    const changed = await this.haveChanged(snapshot);
    this.#suspended = true;
    return changed;
  }

  async resume(hasResults: boolean): Promise<void> {
    try {
      const snapshot = hasResults && (await this.session.watching?.shared.folder.capture());
      if (!snapshot) return;
      this.#checked = await this.#present(snapshot, true);
      if (this.#checked) await this.session.files.write(RECORD, this.#checked);
    } finally {
      this.#suspended = false;
    }
  }

  async haveChanged(snapshot: string): Promise<boolean> {
    if (this.#suspended) return false;
    const checked = (this.#checked ??= await this.session.files.read(RECORD));
    const present = checked && (await this.#present(snapshot));
    // Checks may have begun, or ended, during the look.
    return !!present && !this.#suspended && checked === this.#checked && present !== checked;
  }

  /** It stays the same when the files are set aside and brought back. */
  async #present(snapshot: string, whole = false) {
    if (!this.session.watching) return null;
    const { folder, store } = this.session.watching.shared;
    const stamps = (await folder.ignoredFiles(whole)).flatMap(({ path, stats }) =>
      looksLikeSettings(path) ? `${path} ${stats.size} ${Math.round(stats.mtimeMs)}` : [],
    );
    for (const { prefix, directories, files } of await store.ignoredPaths(snapshot)) {
      // A link to a folder counts as a file.
      for (const path of [...directories, ...files].map(withoutSlash)) {
        const packages = packagesStamp(prefix || folder.main.root, path);
        if (packages) stamps.push(`${path} ${packages}`);
      }
    }
    return createHash('sha256').update(stamps.sort().join('\0')).digest('hex');
  }
}

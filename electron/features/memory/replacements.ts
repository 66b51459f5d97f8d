import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeAtomicallySync } from '../../base/atomic-write';
import { whenFreeSync } from '../../base/when-free';

/** For each version that is kept for other checkouts, a file with the roots of those that replaced it, one a line. */
export class Replacements {
  constructor(private readonly folder: string) {}

  keys(): string[] {
    return existsSync(this.folder) ? readdirSync(this.folder) : [];
  }

  rootsOf(key: string): string[] {
    const file = path.join(this.folder, key);
    // Few charts have one, and an exception costs more than a look.
    if (!existsSync(file)) return [];
    try {
      return readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean);
    } catch (error) {
      if (existsSync(file)) throw error;
      return [];
    }
  }

  set(key: string, root: string, replaced: boolean): void {
    const roots = [...this.rootsOf(key).filter((one) => one !== root), ...(replaced ? [root] : [])];
    if (roots.length === 0) return this.forget(key);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const options = { temporary: path.join(this.folder, `draft-${process.pid}`), flush: true };
    whenFreeSync(() => writeAtomicallySync(path.join(this.folder, key), `${roots.join('\n')}\n`, options));
  }

  forget(key: string): void {
    rmSync(path.join(this.folder, key), { force: true });
  }
}

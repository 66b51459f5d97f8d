import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { StoredChart } from '../../../shared/memory';

/** An empty file for each version that was removed or replaced, so that an earlier export does not bring it back. */
export class Removals {
  constructor(private readonly folder: string) {}

  note(charts: StoredChart[]): void {
    if (charts.length > 0) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (const { key } of charts) writeFileSync(path.join(this.folder, key), '');
  }

  /** Not if somebody has charted it again since. */
  has({ key, at }: StoredChart): boolean {
    const removedAt = statSync(path.join(this.folder, key), { throwIfNoEntry: false })?.mtimeMs;
    return removedAt !== undefined && !(Date.parse(at) > removedAt && Date.parse(at) <= Date.now());
  }
}

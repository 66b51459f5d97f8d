import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { NotCovered } from '../../shared/snapshots';
import { contains } from '../base/paths';
import type { SessionRow } from '../db';

/**
 * Sorts a session's extra folders into the git checkouts, which are recorded, and the rest. One inside a folder that is
 * recorded anyway is neither. One that holds such a folder, the home folder or Turnwise's data is never recorded.
 */
export function sortExtraFolders({ cwd, addDirs }: SessionRow, dataFolder: string) {
  const recorded: string[] = [];
  const notCovered: NotCovered[] = [];
  for (const folder of new Set(addDirs.toSorted((a, b) => a.length - b.length))) {
    if ([cwd, ...recorded].some((outer) => contains(outer, folder))) continue;
    const tooWide = [cwd, homedir(), dataFolder].some((inner) => contains(folder, inner));
    if (!tooWide && existsSync(path.join(folder, '.git'))) recorded.push(folder);
    else notCovered.push({ path: folder, reason: 'not-a-repository' });
  }
  return { recorded, notCovered };
}

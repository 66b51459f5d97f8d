import { existsSync, readFileSync } from 'node:fs';
import type { DataFolder } from '../base/data-folder';

/** What the user is told of a database that was set aside. It is a file, since an engine may live for one command. */
export function damageNotice(data: DataFolder): string | null {
  return existsSync(data.damageNotice) ? readFileSync(data.damageNotice, 'utf8').trim() : null;
}

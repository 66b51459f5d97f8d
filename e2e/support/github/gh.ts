import { existsSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

/** Where `.ci/common.sh` puts conda-forge's build. */
const INSTALLED = path.join(import.meta.dirname, '../../../node_modules/.cache/gh/bin/gh');

export function findGh(): string {
  const found = existsSync(INSTALLED) ? INSTALLED : which.sync('gh', { nothrow: true });
  if (!found) throw new Error('These tests need the GitHub CLI. CONTRIBUTING.md says how to install it.');
  return found;
}

import { writeFileSync } from 'node:fs';
import path from 'node:path';

/** The path of a git that knows reftable. With it set, the tests use that git, with the defaults planned for Git 3. */
export const NEXT_GIT = process.env.TURNWISE_NEXT_GIT;

/**
 * Writes a `git` whose new repositories are reftable and SHA-256, unless its caller chooses. A variable or a config
 * file would not do, since both the tests and the snapshot store run git without those.
 */
export function writeNextGit(folder: string, git: string): void {
  const script = [
    '#!/bin/sh',
    'export GIT_DEFAULT_REF_FORMAT="${GIT_DEFAULT_REF_FORMAT:-reftable}" GIT_DEFAULT_HASH="${GIT_DEFAULT_HASH:-sha256}"',
    `exec '${path.resolve(git).replaceAll("'", "'\\''")}' "$@"\n`,
  ];
  writeFileSync(path.join(folder, 'git'), script.join('\n'), { mode: 0o755 });
}

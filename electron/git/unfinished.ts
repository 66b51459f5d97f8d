import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { UserGit } from './user-git';

/** With reftable, all but the first are no files. */
const MARKED_BY = {
  MERGE_HEAD: 'merge',
  MERGE_AUTOSTASH: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
} as const;

/** The first word of the list that git keeps while it picks or reverts several commits. No ref lasts between them. */
const NEXT_STEP = new Map<string | undefined, 'cherry-pick' | 'revert'>([
  ['pick', 'cherry-pick'],
  ['revert', 'revert'],
]);

/** A rebase has a folder in every ref format, and no ref that lasts throughout. */
export const REBASE_FOLDERS = ['rebase-merge', 'rebase-apply'];

/** What git has begun in a checkout, and waits for the user to finish or abort. */
export async function unfinishedOperation(git: UserGit): Promise<'rebase' | 'merge' | 'cherry-pick' | 'revert' | null> {
  const [gitFolder, commits] = await Promise.all([git.gitFolder(), git.resolveAll(Object.keys(MARKED_BY))]);
  // First, since a rebase picks and merges too.
  if (REBASE_FOLDERS.some((name) => existsSync(join(gitFolder, name)))) return 'rebase';
  const steps = await readFile(join(gitFolder, 'sequencer/todo'), 'utf8').catch(() => '');
  return Object.values(MARKED_BY).find((_, index) => commits[index]) ?? NEXT_STEP.get(steps.split(' ')[0]) ?? null;
}

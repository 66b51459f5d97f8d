import { count, inSentence, listAll, listSome, shortened } from './words';

/** What removing a worktree needs the user's word for, because no commit can hold it. */
export interface Loss {
  path: string;
  kind: 'ignored' | 'filtered' | 'nested-repository' | 'detached-commits' | 'submodule-commits' | 'passed-over';
}

export const LOSS_KINDS: Record<Loss['kind'], string> = {
  ignored: 'ignored by git',
  filtered: 'partly removed by a git filter',
  'nested-repository': 'nested repository',
  'detached-commits': 'commits on no branch',
  'submodule-commits': 'submodule with commits that are not pushed',
  'passed-over': 'where git does not look, such as a submodule’s folder',
};

const KEPT: Partial<typeof LOSS_KINDS> = {
  ignored: 'sets the ignored files aside with the session',
  'submodule-commits': 'leaves the submodules’ commits only in .git/turnwise-modules',
};

/** What the user's word does to `losses`. */
export function fateOf(losses: Loss[]): string {
  const fates = new Set(losses.map(({ kind }) => KEPT[kind]));
  const kept = [...fates].filter(Boolean).join(' and ');
  if (!kept) return 'Removing the worktree deletes them for good.';
  return `Removing the worktree ${kept}${fates.has(undefined) ? ', and deletes the rest for good' : ''}.`;
}

export type CloseResult =
  | {
      status: 'closed';
      committed: boolean;
      branch: string | null;
      /** The branch had no work that is not elsewhere, and is gone. */
      branchDeleted: boolean;
      /** The files and folders that are kept with the session in the place of its removed worktree. */
      setAside: string[];
      warnings: string[];
    }
  | { status: 'needs-consent'; losses: Loss[] };

/** Something that the user wrote, and that has reached neither a file nor the agent. */
export interface Unsent {
  kind: 'edit' | 'save' | 'prompt' | 'comment' | 'text';
  /** The file that it is for, if any. */
  path: string | null;
  /** Null for a version of a whole file. */
  text: string | null;
}

export const UNSENT_KINDS: Record<Unsent['kind'], string> = {
  edit: 'unsaved edit',
  save: 'overwritten save',
  prompt: 'queued prompt',
  comment: 'unsent comment',
  text: 'unsent draft',
};

/** Its file and its first words. */
export function nameUnsent({ path, text }: Unsent): string {
  const words = text && `“${shortened(text.trim().replace(/\s+/g, ' '), 60)}”`;
  return inSentence([path, words].filter(Boolean).join(': '));
}

export function describeUnsent(unsent: Unsent[]): string {
  const kinds = Object.entries(UNSENT_KINDS).flatMap(([kind, noun]) => {
    const alike = unsent.filter((one) => one.kind === kind);
    const files = [...new Set(alike.flatMap(({ path }) => path ?? []))];
    return alike.length > 0 ? `${count(alike.length, noun)}${files.length > 0 ? ` (${some(files)})` : ''}` : [];
  });
  return `It has ${listAll(kinds)}.`;
}

export type DeleteResult =
  /** `keptBranch` stays because it has work that has not landed, or is not the session's own. */
  | { status: 'deleted'; keptBranch: string | null }
  /** Nothing was deleted, since these paths and texts exist nowhere else. */
  | { status: 'needs-consent'; paths: string[]; unsent: Unsent[]; problem: string | null };

const some = (paths: string[]) => inSentence(listSome(paths, 3));

export const setAsideNote = (paths: string[]) => `Set aside with the session: ${some(paths)}.`;

/** What only Turnwise has of a session. While there is any, the session does not expire. */
export interface OnlyCopies {
  id: string;
  /** Files and folders that are set aside, and the folder that they are in. */
  setAside: string[];
  folder: string;
  /** Files whose changes only the last snapshot holds. That is looked into once the session is due to expire. */
  unheld: string[];
  /** Files from which a restore took content out, after the ignored `originals` had gone. Looked into like `unheld`. */
  undone: { files: string[]; originals: string[] } | null;
  /** Why it could not be looked into. */
  problem: string | null;
  /** Empty while the session is open. */
  unsent: Unsent[];
}

export function describeOnlyCopies({ setAside, unheld, undone, unsent, problem }: OnlyCopies): string {
  const sentences = [
    unheld.length > 0 && `Only its last snapshot has the changes to ${count(unheld.length, 'file')}: ${some(unheld)}.`,
    undone &&
      `What was undone in ${some(undone.files)} may be all that is left of the ignored ${some(undone.originals)}, and comes back if you reverse that.`,
    setAside.length > 0 && `It has files set aside: ${some(setAside)}.`,
    unsent.length > 0 && describeUnsent(unsent),
    problem && `Its work could not be looked for elsewhere: ${problem}`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export interface SweepResult {
  /** Ids of the sessions whose snapshots expired. */
  expired: string[];
  /** The sessions that are kept back, or will be when they are due. */
  kept: OnlyCopies[];
  freedBytes: number;
}

import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { writeAtomicallySync } from '../../../base/atomic-write';
import type { DataFolder } from '../../../base/data-folder';
import { whenFree } from '../../../base/when-free';
import type { RemoteBranch, UserGit } from '../../../git';

/** Marks the git processes of a landing, which outlive an engine that is killed. */
const VARIABLE = 'TURNWISE_LANDING';
const KINDS = ['workbench', 'refs', 'move', 'push', 'update'] as const;

/** A branch goes from one commit to another, along with its checkout. */
export interface BranchMoveNote {
  kind: 'move';
  sessionId: string;
  branch: string;
  from: string;
  to: string;
  /** The landing that this takes back, if any, and the commit that reverts it. */
  undoes?: { n: number; revert: string | null };
}

/** Landing `n` goes to a remote. */
export interface PushNote {
  kind: 'push';
  sessionId: string;
  n: number;
  commit: string;
  to: RemoteBranch;
}

/** A session's worktree takes in another branch, or what it has pushed. */
export interface UpdateNote {
  kind: 'update';
  folder: string;
  /** HEAD, and the other side of an unfinished merge. */
  heads: string[];
  to: string;
  /** The commits that the branch passes on its way. */
  via?: string[];
  trees: [from: string, to: string];
}

export type CrashNote = { kind: 'workbench' } | { kind: 'refs' } | BranchMoveNote | PushNote | UpdateNote;

export const tempFolderOf = (data: DataFolder, projectId: string) => path.join(data.landing, projectId);
export const markerOf = (projectId: string) => `${VARIABLE}=${projectId}`;
export const withProcessMarker = (git: UserGit, projectId: string) => git.with({ [VARIABLE]: projectId });
const fileOf = (data: DataFolder, projectId: string, kind: CrashNote['kind']) =>
  `${tempFolderOf(data, projectId)}.${kind}.json`;

/** Keeps a note on disk while `act` writes to the user's repository, for the next engine to find after a crash. */
export async function withCrashNote<T>(
  data: DataFolder,
  projectId: string,
  note: CrashNote,
  act: () => Promise<T>,
): Promise<T> {
  const file = fileOf(data, projectId, note.kind);
  mkdirSync(data.landing, { recursive: true });
  await whenFree(() => writeAtomicallySync(file, JSON.stringify(note), { flush: true }));
  try {
    return await act();
  } finally {
    rmSync(file, { force: true });
  }
}

export const notesLeft = (data: DataFolder, projectId: string): string[] =>
  KINDS.map((kind) => fileOf(data, projectId, kind)).filter(existsSync);

export function readNote(file: string): { note: CrashNote; writtenAt: number } {
  return { note: JSON.parse(readFileSync(file, 'utf8')), writtenAt: statSync(file).mtimeMs };
}

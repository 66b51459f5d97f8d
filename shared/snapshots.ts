export interface FileVersion {
  blob: string;
  /** Git's mode: 100644, 100755, or 120000 for a symbolic link. */
  mode: string;
}

export interface FileChange {
  /** From the session's folder. A file in an extra folder has its whole path. */
  path: string;
  /** Where a renamed file came from. */
  oldPath: string | null;
  status: 'added' | 'deleted' | 'modified' | 'renamed';
  added: number;
  removed: number;
  binary: boolean;
  before: FileVersion | null;
  after: FileVersion | null;
}

/** A path that a snapshot could not see, and that no restore touches. */
export interface NotCovered {
  path: string;
  /** The last is for an extra folder that is not the top of a git checkout. */
  reason: 'too-large' | 'unreadable' | 'not-a-repository';
}

export type FileContent =
  | { kind: 'text'; text: string }
  | { kind: 'binary'; bytes: number }
  | { kind: 'too-large'; bytes: number };

/** A run of changed lines in one file. Starts count from 0, and an empty run starts where its lines would go. */
export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
}

export type FileDiff =
  /** A missing version is empty. A `partial` diff is only the opening of a long one, and its last hunk may be cut. */
  | { kind: 'text'; before: string; after: string; hunks: Hunk[]; partial: boolean }
  /** The size of each version that exists. */
  | { kind: 'binary' | 'too-large'; bytes: number[] };

/** A place where what the folder holds now and what a restore would put there cannot both stay. */
export type Conflict = { id: string; path: string } & (
  | { kind: 'lines'; line: number; above: string; current: string; restored: string; below: string }
  /** A binary file, or one that a side has deleted. */
  | { kind: 'file'; current: FileVersion | null; restored: FileVersion | null }
);

/** The side chosen for each conflict, by its id. */
export type Resolutions = Record<string, 'current' | 'restored'>;

export interface FileVersion {
  blob: string;
  /** Git's mode: 100644, 100755, or 120000 for a symbolic link. */
  mode: string;
}

export interface FileChange {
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
  reason: 'too-large' | 'unreadable';
}

export type FileContent =
  | { kind: 'text'; text: string }
  | { kind: 'binary'; bytes: number }
  | { kind: 'too-large'; bytes: number };

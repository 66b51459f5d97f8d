import type { DeclaredEncoding } from './encodings';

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
  /** To git, which takes UTF-16 for binary too. Such a file is merged and undone only whole. */
  binary: boolean;
  before: FileVersion | null;
  after: FileVersion | null;
}

/** A change that no diff shows. Only a directory, whose path ends in a slash, is `added`, `deleted` or has `permissions`. */
export interface OtherChange {
  path: string;
  kind: 'added' | 'deleted' | 'permissions' | 'attributes' | 'hard-links';
}

export const OTHER_CHANGE_KINDS: Record<OtherChange['kind'], string> = {
  added: 'empty folder added',
  deleted: 'empty folder deleted',
  permissions: 'permissions changed',
  attributes: 'attributes, ACL or owner changed',
  'hard-links': 'hard links changed',
};

/** A path that a turn's snapshots could not see, and that no restore touches. */
export interface NotCovered {
  path: string;
  reason:
    | 'too-large'
    | 'unreadable'
    /** An extra folder that is not the top of a git checkout. */
    | 'not-a-repository'
    /** The turn deleted or moved it, and no snapshot holds it. */
    | 'deleted'
    /** The turn made it, and it is an ignored file. */
    | 'added'
    /** The turn wrote to it or changed its permissions, and no snapshot has it as it was. */
    | 'changed'
    /** The turn wrote over or deleted ignored files there that look like a build's. */
    | 'build-output'
    /** The path came to be ignored during the turn, so what the turn wrote to it is unknown. */
    | 'ignored'
    /** It has lost its ignore rule, copies an ignored secret, or is ignored in the main checkout. It stays unread until git tracks it. */
    | 'once-ignored'
    /** A worktree that the turn made outside the session's folders, or the branch that one left behind. */
    | 'other-worktree'
    /** The main checkout, or a worktree that no session records, which changed while the turn ran. */
    | 'other-checkout'
    /** An ignored file that left the main checkout while the turn ran. */
    | 'deleted-in-checkout'
    /** A branch, tag or stash that was deleted while the turn ran, and whose commit nothing else holds. */
    | 'deleted-ref'
    /** The turn changed the permissions or attributes of the session's folder itself, or of an extra one. */
    | 'folder-permissions';
  /** Of a `deleted` or `changed` path that was too large or could not be read. */
  notIgnored?: boolean;
  /** Of a `deleted-ref`. */
  commit?: string;
}

export const NOT_COVERED_REASONS: Record<NotCovered['reason'], string> = {
  'too-large': 'over the size limit',
  unreadable: 'could not be read',
  'not-a-repository': 'an extra folder that is no git repository',
  deleted: 'not stored, and deleted or moved',
  added: 'ignored, and added',
  changed: 'not stored, and changed',
  'build-output': 'looks like build output, and changed',
  ignored: 'ignored from this turn on',
  'once-ignored': 'ignored before or elsewhere; add it to git to record it',
  'other-worktree': 'another worktree',
  'other-checkout': 'another checkout, which changed',
  'deleted-in-checkout': 'ignored, and gone from the main checkout',
  'deleted-ref': 'deleted',
  'folder-permissions': 'its permissions or attributes changed',
};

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

export type FileDiff = { declared?: DeclaredEncoding } &
  /** A missing version is empty. A `partial` diff is only the opening of a long one, and its last hunk may be cut. */
  (
    | {
        kind: 'text';
        before: string;
        after: string;
        hunks: Hunk[];
        partial: boolean;
        /** What the versions were read as: one name, or the old and the new. */
        encodings: string[];
        /** Some bytes could not be read, and stand in the text as labels. */
        labelled: boolean;
        /** The hunks are also those of the files' bytes, in which an undo and the authors of lines count. */
        byteHunks: boolean;
      }
    /** The size of each version that exists. */
    | { kind: 'binary' | 'too-large'; bytes: number[] }
  );

/**
 * What changed a session's folder. `n` numbers the turn or the restore. For edits outside a turn, and for what came in
 * by a pull, merge or rebase, it is the last turn that had begun by then, or 0.
 */
export interface Source {
  kind: 'turn' | 'outside' | 'incoming' | 'restore';
  n: number;
}

/** A place where what the folder holds now and what a restore would put there cannot both stay. */
export type Conflict = {
  id: string;
  path: string;
  /** Who did the later work that is in the way. */
  by: Source[];
} & (
  | {
      kind: 'lines';
      line: number;
      above: string;
      /** With the later work kept. */
      current: string;
      /** With the later work that builds on the change taken out. */
      restored: string;
      below: string;
    }
  /** A binary file, or one that a side has deleted. */
  | { kind: 'file'; current: FileVersion | null; restored: FileVersion | null }
);

/** Lines with their endings, and who wrote them. Null stands for lines that are older than the session. */
export interface AuthoredText {
  text: string;
  by: Source | null;
}

/** A whole text file as it is merged so far, for a person to finish. */
export interface ConflictedFile {
  id: string;
  path: string;
  /** Merged lines, and between them each conflict with its two sides. */
  parts: (AuthoredText | { conflict: string; current: AuthoredText[]; restored: AuthoredText[] })[];
}

/** A side, or the text that is to stand there. */
export type Resolution = 'current' | 'restored' | { text: string };

/** By the id of a `Conflict`, or of a `ConflictedFile`, whose text replaces the whole file. */
export type Resolutions = Record<string, Resolution>;

/** A place where a restore's result is not simply what git's merge gives. */
export interface MergedPlace {
  path: string;
  /** In the file as it is now. 0 for the whole file. */
  line: number;
  /** `merged` needed the finer merge. The rest were conflicts, settled for the later work, against it, or by new text. */
  how: 'merged' | 'kept' | 'taken-out' | 'written';
  /** Who did the later work there. */
  by: Source[];
  /** From now to the result, each line after a space, `-` or `+`. A long one is cut. */
  diff: string;
  /** How many lines of later work the result lacks there. */
  laterLinesLost: number;
}

/** What a restore does, or would do. */
export interface RestoreEffect {
  changes: FileChange[];
  otherChanges: OtherChange[];
  /** What the restore leaves alone, in sentences. */
  notes: string[];
  places: MergedPlace[];
  /** The files that would parse worse than they do now. Only a settled conflict can cause that. */
  brokenSyntax: string[];
  /** Snapshots of the folder before and after. */
  safety: string;
  result: string;
}

export const changesAnything = ({ changes, otherChanges }: Pick<RestoreEffect, 'changes' | 'otherChanges'>) =>
  changes.length + otherChanges.length > 0;

import type { Conflict, ConflictedFile, Hunk, RestoreEffect, Source } from '../../../shared/snapshots';
import type { Sample } from '../../base/sample';
import type { History } from '../history/history';
import type { Choices } from '../reversal/settlement';

export interface SnapshotRange {
  pre: string;
  post: string;
}

/** A branch, tag or stash, and the commit that it named. */
export interface NamedCommit {
  ref: string;
  commit: string;
}

/** An ignored file of any of the session's folders, as it was when a turn began with `snapshot`. */
export interface IgnoredSource {
  path: string;
  /** Where it is on disk. */
  file: string;
  version: string;
  sample: Sample;
  snapshot: string;
  wasWritten: boolean;
}

/** What the turns inside a span know, and its two snapshots do not. */
export interface SpanHistory {
  by?: Source;
  startedAt?: number;
  /** The ignored files that they deleted. */
  gone?: string[];
  /** The same in the session's other folders, each by its path there. */
  goneElsewhere?: string[];
  /** All of the session's folders. */
  roots?: string[];
  dropped?: NamedCommit[];
  /** The ignored files, branches and tags that they could have copied from. */
  ignored?: IgnoredSource[];
  refs?: NamedCommit[];
  /** Snapshots that were taken within the span. */
  between?: string[];
}

/**
 * Undo reverses a turn, after the `later` moves if it has any, and oops reverses a restore from its safety snapshot to
 * its result. Putting a turn back replays it, and going back matches a snapshot.
 */
export type RestoreTarget =
  | (SnapshotRange & SpanHistory & { kind: 'reverse'; file?: string; hunk?: Hunk; later?: RestoreMove[] })
  | (SnapshotRange & { kind: 'oops' | 'replay'; foreign?: boolean } & Pick<SpanHistory, 'by' | 'startedAt'>)
  | (SpanHistory & { kind: 'match'; snapshot: string });

export type RestoreOutcome =
  | ({ status: 'preview' | 'done' } & RestoreEffect)
  /** `conflicts` is null where choosing sides cannot settle it, as when a file has become a folder. */
  | { status: 'conflict'; files: string[]; conflicts: Conflict[] | null; texts: ConflictedFile[] }
  | { status: 'refused'; reason: string; forceable: boolean };

/** Neither callback runs for a dry run, or when nothing changes. */
export interface RestoreOptions extends Choices {
  id: string;
  dryRun: boolean;
  force: boolean;
  history: History;
  /** If it says no, nothing is written and the outcome is a preview. */
  accepts?(effect: Pick<RestoreEffect, 'changes' | 'otherChanges' | 'places'>): boolean;
  /** Runs before the first write. */
  onPlanned(effect: RestoreEffect): Promise<void>;
  /** Runs after the last write, before the journal entry is dropped. If it throws, the restore is rolled back. */
  onApplied(): Promise<void>;
}

/** Takes back what happened from `pre` to `post`. A null `post` is the folder as it is now. */
export interface RestoreMove extends SpanHistory {
  pre: string;
  post: string | null;
  file?: string;
  hunk?: Hunk;
  /** The move runs a turn forwards, so `pre` is the later snapshot. */
  forwards?: boolean;
  /** The turn is another session's, so this one's history and repository say nothing of it. */
  foreign?: boolean;
  /** The span is a restore, which may have written files that are ignored. */
  oops?: boolean;
}

/** A target as the moves that reach it, in order. */
export function movesOf(target: RestoreTarget): RestoreMove[] {
  switch (target.kind) {
    case 'match': {
      const { kind: _, snapshot, ...history } = target;
      return [{ ...history, pre: snapshot, post: null }];
    }
    case 'replay': {
      const { pre, post, by, startedAt, foreign } = target;
      return [{ pre: post, post: pre, by, startedAt, foreign, forwards: true }];
    }
    case 'oops':
      return [{ pre: target.pre, post: target.post, by: target.by, oops: true }];
    case 'reverse': {
      const { kind: _, later = [], ...move } = target;
      return [...later, move];
    }
  }
}

export interface WriteHooks {
  onPlanned(): Promise<void>;
  onApplied(): Promise<void>;
}

/** One folder's share of a restore, checked and not yet written. */
export interface ReadyRestore extends RestoreEffect {
  status: 'ready';
  /** Null for a dry run, and where nothing changes. `shared` says that other folders are written with it. */
  write: ((hooks: WriteHooks, shared: boolean) => Promise<void>) | null;
}

export type PreparedRestore = ReadyRestore | Exclude<RestoreOutcome, { status: 'preview' | 'done' }>;

/** Writes every folder or none. `bundle` makes one snapshot of the folders' own. */
export async function carryOut(
  folders: PreparedRestore[],
  options: RestoreOptions,
  bundle: (snapshots: string[]) => Promise<string>,
): Promise<RestoreOutcome> {
  const clashing = folders.filter((folder) => folder.status === 'conflict');
  if (clashing.length > 0) {
    const choosable = clashing.every(({ conflicts }) => conflicts);
    const conflicts = choosable ? clashing.flatMap((folder) => folder.conflicts ?? []) : null;
    return {
      status: 'conflict',
      files: clashing.flatMap(({ files }) => files),
      conflicts,
      texts: clashing.flatMap(({ texts }) => texts),
    };
  }
  const refusals = folders.filter((folder) => folder.status === 'refused');
  if (refusals[0]) return refusals.find(({ forceable }) => !forceable) ?? refusals[0];

  const ready = folders.filter((folder) => folder.status === 'ready');
  const effect = {
    changes: ready.flatMap(({ changes }) => changes),
    otherChanges: ready.flatMap(({ otherChanges }) => otherChanges),
    notes: ready.flatMap(({ notes }) => notes),
    places: ready.flatMap(({ places }) => places),
    brokenSyntax: ready.flatMap(({ brokenSyntax }) => brokenSyntax),
    safety: await bundle(ready.map(({ safety }) => safety)),
    result: await bundle(ready.map(({ result }) => result)),
  };
  const dryRun = options.dryRun || options.accepts?.(effect) === false;
  const writes = dryRun ? [] : ready.flatMap(({ write }) => write ?? []);
  const onPlanned = () => options.onPlanned(effect);
  // Each folder is written inside the last step of the one before, so a failure rolls all of them back.
  const writeFrom = (index: number): Promise<void> => {
    const hooks = { onPlanned: index === 0 ? onPlanned : async () => {}, onApplied: () => writeFrom(index + 1) };
    return writes[index]?.(hooks, writes.length > 1) ?? options.onApplied();
  };
  if (writes.length > 0) await writeFrom(0);
  return { status: dryRun ? 'preview' : 'done', ...effect };
}

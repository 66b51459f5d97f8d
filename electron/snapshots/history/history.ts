import type { FileVersion, Source } from '../../../shared/snapshots';
import { asAbsent } from '../../git';
import { listChanges } from '../diff/changes';
import { prefixOf, readExtras } from '../objects/bundle';
import type { Objects } from '../objects/objects';
import { readSnapshot } from '../objects/snapshot';
import { findOwnStart, type OwnStart } from './own-change';

/** A stretch of a session's history, between two snapshots. */
export interface Span {
  pre: string;
  post: string;
  by: Source;
  /** Of a turn. It tells the commits that the turn made on other branches. */
  startedAt?: number;
}

/** What a turn's change to a file takes back: the steps of earlier turns, each with what it then counts as. */
export interface Reverting {
  takesBack: [step: number, kind: 'restore' | 'outside'][];
  /** Stands for one of its own lines, so that a later change need not read it to rule it out. */
  sample: string;
}

/** The runs of a turn's lines that later work has taken out of a file. */
export interface LostLines {
  blocks: string[][];
  /** The turn removed nothing there. */
  onlyAdded: boolean;
}

/** What was worked out about pairs of snapshots. They never change, so a session keeps it. */
export class HistoryCache {
  readonly changes = new Map<string, Change[]>();
  readonly ownStarts = new Map<string, OwnStart | null>();
  /** By each folder's root, and then by a file's whole history. */
  readonly findings = new Map<string, Map<string, Finding[]>>();
  /** By a turn's change to one file. */
  readonly reverting = new Map<string, Reverting>();
  /** By the versions of a file. */
  readonly lostLines = new Map<string, LostLines>();
  /** Which of a turn's lost lines another file has gained, by those lines and its versions. */
  readonly gainedLines = new Map<string, Set<string>>();

  /** Each edit by hand ends the history with another span, and those of earlier edits are never asked for again. */
  trim(spans: number): void {
    for (const known of [this.changes, this.ownStarts]) if (known.size > 500 + 10 * spans) known.clear();
    for (const known of [this.lostLines, this.gainedLines]) if (known.size > 20_000) known.clear();
  }
}

/** A session's spans, oldest first and with no gaps. Whatever has happened since the last is outside any turn. */
export interface History {
  spans: Span[];
  /** Of the session's own folder, for following lines that were moved there from an extra one. */
  root?: string;
  cache: HistoryCache;
}

/**
 * What has become of an edit of a turn. It is `gone` where a restore, an edit outside a turn or a turn that reverted
 * the file took it back, and `dropped` where a later turn did otherwise. It is `unproven` where the files would be the same had the turn been undone: later
 * work wrote over it, or it only returned to an older state.
 */
export interface Finding {
  turn: number;
  fate: 'present' | 'unproven' | 'dropped' | 'gone';
  /** The turn's name for the file. */
  path: string;
}

interface Change {
  path: string;
  oldPath: string | null;
  before: FileVersion | null;
  after: FileVersion | null;
}

/** One file through its renames. The first version is the oldest, and its step is -1. */
export type FileHistory = { step: number; path: string; version: FileVersion | null }[];

export const sameSource = (one: Source, other: Source) => one.kind === other.kind && one.n === other.n;

/** One folder's share of a history, up to `now`. Nothing is read until it is asked for. */
export class FolderHistory {
  private stepsRead?: Promise<Span[]>;
  private othersRead?: Promise<[string, FolderHistory][]>;
  private filesRead?: Promise<Map<string, FileHistory>>;

  constructor(
    private readonly objects: Objects,
    readonly folder: { root: string; isExtra: boolean },
    readonly history: History,
    private readonly now: string,
  ) {}

  /** This folder's part of a snapshot. */
  async partOf(snapshot: string): Promise<string | undefined> {
    return this.folder.isExtra ? (await readExtras(this.objects, snapshot)).get(this.folder.root) : snapshot;
  }

  /** The shares of the session's other folders, up to the last span's end, each with the prefix of its paths. */
  others(): Promise<[prefix: string, FolderHistory][]> {
    return (this.othersRead ??= this.readOthers());
  }

  async ownStart(span: Omit<Span, 'by'>): Promise<OwnStart | null> {
    const { ownStarts } = this.history.cache;
    const key = span.pre + span.post;
    const known = ownStarts.get(key);
    // No ref names the snapshot, so it may have been collected.
    if (known === null || (known && (await this.objects.stored([known.pre])).size > 0)) return known;
    // The repository or its commits may be gone. A restore still refuses to take back what it can see came in.
    const found = await findOwnStart(this.folder.root, this.objects, span).catch(asAbsent);
    ownStarts.set(key, found);
    return found;
  }

  /** The spans in this folder. What came in during one is a step of its own, before the span's own change. */
  steps(): Promise<Span[]> {
    return (this.stepsRead ??= this.readSteps());
  }

  /** The history of each file that a step has changed, under each name that it had on either side of that step. */
  async fileAt(step: number, path: string): Promise<FileHistory | undefined> {
    return (await (this.filesRead ??= this.readFiles())).get(`${step} ${path}`);
  }

  async files(): Promise<FileHistory[]> {
    return [...new Set((await (this.filesRead ??= this.readFiles())).values())];
  }

  private async readOthers(): Promise<[string, FolderHistory][]> {
    const { objects, history, folder } = this;
    const end = history.spans.at(-1)?.post;
    const extras = [...(end ? await readExtras(objects, end) : [])].filter(([root]) => root !== folder.root);
    const others = extras.map(([root, part]): [string, FolderHistory] => [
      prefixOf(root),
      new FolderHistory(objects, { root, isExtra: true }, history, part),
    ]);
    const main = { root: history.root ?? '', isExtra: false };
    return end && folder.isExtra && main.root
      ? [['', new FolderHistory(objects, main, history, end)], ...others]
      : others;
  }

  private async readSteps(): Promise<Span[]> {
    const spans: Span[] = [];
    let turn = 0;
    const gapUntil = (post: string) => {
      const pre = spans.at(-1)?.post ?? post;
      if (pre !== post) spans.push({ pre, post, by: { kind: 'outside', n: turn } });
    };
    for (const { by, ...span } of this.history.spans) {
      const [pre, post] = [await this.partOf(span.pre), await this.partOf(span.post)];
      if (pre && post) gapUntil(pre);
      if (pre && post) spans.push({ pre, post, by, startedAt: span.startedAt });
      if (by.kind !== 'restore') turn = by.n;
    }
    gapUntil(this.now);
    this.history.cache.trim(spans.length);

    const steps: Span[] = [];
    for (const span of spans) {
      const own = span.by.kind === 'restore' ? null : await this.ownStart(span);
      if (own) steps.push({ pre: span.pre, post: own.pre, by: { kind: 'incoming', n: span.by.n } });
      steps.push({ ...span, pre: own?.pre ?? span.pre });
    }
    return steps;
  }

  private async readFiles(): Promise<Map<string, FileHistory>> {
    const byName = new Map<string, FileHistory>();
    const byStep = new Map<string, FileHistory>();
    for (const [step, span] of (await this.steps()).entries()) {
      for (const { path, oldPath, before, after } of await this.changesIn(span)) {
        const from = oldPath ?? path;
        const file = byName.get(from) ?? [{ step: -1, path: from, version: before }];
        file.push({ step, path, version: after });
        byName.delete(from);
        byName.set(path, file);
        for (const name of [from, path]) byStep.set(`${step} ${name}`, file);
      }
    }
    return byStep;
  }

  private async changesIn({ pre, post }: Span): Promise<Change[]> {
    const { objects } = this;
    const { changes } = this.history.cache;
    const known = changes.get(pre + post);
    if (known) return known;
    const found = await listChanges(
      objects,
      await readSnapshot(objects, pre),
      await readSnapshot(objects, post),
      Infinity,
    );
    changes.set(pre + post, found);
    return found;
  }
}

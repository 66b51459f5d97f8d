import { existsSync } from 'node:fs';
import type { IgnoredFile } from '../capture/ignored-walk';
import { changesAnything } from '../../../shared/snapshots';
import { prefixOf, readExtras, withPrefix, writeBundle } from '../objects/bundle';
import { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { readSnapshot, writeSnapshot, type Snapshot } from '../objects/snapshot';
import { moveInExtra, moveInMain, rootsIn } from '../restore/folders';
import {
  carryOut,
  movesOf,
  type PreparedRestore,
  type RestoreOptions,
  type RestoreOutcome,
  type RestoreTarget,
} from '../restore/restore';
import { backdate, withDeletions, type AmendContext, type TimedSnapshot } from './amend';
import type { Folder, HeldFolder } from './folder';

/** A session's own folder and its extra ones, captured and restored as one. An extra one that is gone is left out. */
export class FolderSet {
  constructor(
    private readonly objects: Objects,
    readonly main: Folder,
    private readonly extras: Folder[],
  ) {}

  capture(): Promise<string> {
    return this.takeAll((folder) => folder.capture());
  }

  peek(): Promise<string> {
    return this.takeAll((folder) => folder.peek(), true);
  }

  rescan(): Promise<string> {
    return this.takeAll((folder) => folder.rescan());
  }

  /** Adds to a snapshot the changes that a later `rescan` found, and that had been made before it was taken. */
  withMissed({ id, at }: TimedSnapshot, rescanned: string): Promise<string> {
    return this.amend(id, rescanned, (context, earlier, now) => backdate(context, { earlier, at, now }, () => true));
  }

  /**
   * The same for a turn's `pre`, but only with changes that no event announced. Where the files' clock is behind the
   * engine's, as on a network drive, all of the turn's own would look older than the turn.
   */
  withMissedBefore({ id, at }: TimedSnapshot, rescanned: string): Promise<string> {
    return this.amend(id, rescanned, (context, earlier, now) =>
      backdate(context, { earlier, at, now }, (path) => context.capturer.changedSilently(path)),
    );
  }

  /** Whether the last `rescan` found a write that cannot be dated, and may have come before this snapshot. */
  foundUndatedWrite({ at }: TimedSnapshot): boolean {
    return [this.main, ...this.present()].some(({ context }) => context.capturer.foundUndatedWrite(at));
  }

  /** Adds to a turn's `post` which files it deleted from directories that it also made ignored. */
  withDeletions(pre: string, post: string): Promise<string> {
    return this.amend(post, pre, (context, after, before) => withDeletions(context, before, after));
  }

  /** Shields a live view from garbage collection for as long as a capture. */
  retain(id: string): Promise<string> {
    return this.main.derive(async () => id);
  }

  /** Unless `whole`, a new file deep in a huge folder may show only after some seconds. */
  async ignoredFiles(whole = false): Promise<IgnoredFile[]> {
    return (await Promise.all([this.main, ...this.present()].map((folder) => folder.ignoredFiles(whole)))).flat();
  }

  get roots(): string[] {
    return [this.main, ...this.present()].map(({ root }) => root);
  }

  restore(target: RestoreTarget, options: RestoreOptions): Promise<RestoreOutcome> {
    const extras = this.present();
    const work = async (held: Map<Folder, HeldFolder>) => {
      const moves = movesOf(target);
      const roots = await rootsIn(this.objects, moves);
      const prepared = [
        await held.get(this.main)!.prepare(
          moves.flatMap((move) => moveInMain(move, roots) ?? []),
          options,
        ),
      ];
      for (const folder of extras) {
        const own = await Promise.all(moves.map((move) => moveInExtra(this.objects, move, folder.root)));
        prepared.push(
          named(
            folder.root,
            await held.get(folder)!.prepare(
              own.filter((move) => move !== undefined),
              options,
              true,
            ),
          ),
        );
      }
      const outcome = await carryOut(prepared, options, (snapshots) => this.bundle(extras, snapshots));
      if (!('notes' in outcome)) return outcome;
      const gone = roots.filter((root) => !extras.some((folder) => folder.root === root));
      return { ...outcome, notes: [...outcome.notes, ...gone.map((root) => `${root} is gone, and is not restored.`)] };
    };
    // Always in the same order, so that two sessions with the same folders cannot wait for each other.
    const ordered = [this.main, ...extras].sort((a, b) => (a.root < b.root ? -1 : 1));
    const holdFrom = (index: number, held: Map<Folder, HeldFolder>): Promise<RestoreOutcome> =>
      index < 0 ? work(held) : ordered[index]!.hold((one) => holdFrom(index - 1, held.set(one, one)));
    return holdFrom(ordered.length - 1, new Map());
  }

  private present(): Folder[] {
    return this.extras.filter(({ root }) => existsSync(root));
  }

  private async takeAll(take: (folder: Folder) => Promise<string>, brief = false): Promise<string> {
    const extras = this.present();
    return this.bundle(extras, await Promise.all([this.main, ...extras].map(take)), brief);
  }

  private bundle(extras: Folder[], [main = '', ...others]: string[], brief = false): Promise<string> {
    const byRoot = new Map(extras.map(({ root }, index) => [root, others[index] ?? '']));
    return this.main.derive(() => writeBundle(this.objects, main, byRoot), brief);
  }

  /** Changes each folder's part of the snapshot `id`, in the light of its part of `other`. */
  private amend(
    id: string,
    other: string,
    change: (context: AmendContext, own: Snapshot, other: Snapshot) => Promise<Snapshot>,
  ) {
    const { objects } = this;
    const amendPart = async ({ context }: Folder, own: string, theirs = own) => {
      if (own === theirs) return own;
      const before = await readSnapshot(objects, own);
      const after = await change(context, before, await readSnapshot(objects, theirs));
      return after === before ? own : writeSnapshot(new ObjectWriter(objects), after);
    };
    return this.main.derive(async () => {
      const [extras, others] = [await readExtras(objects, id), await readExtras(objects, other)];
      for (const folder of this.present()) {
        const own = extras.get(folder.root);
        if (own) extras.set(folder.root, await amendPart(folder, own, others.get(folder.root)));
      }
      return writeBundle(objects, await amendPart(this.main, id, other), extras);
    });
  }
}

/** Says of all that an extra folder reports which folder it is. */
function named(root: string, prepared: PreparedRestore): PreparedRestore {
  const prefix = prefixOf(root);
  if (prepared.status === 'refused') return { ...prepared, reason: `In ${root}: ${prepared.reason}` };
  if (prepared.status === 'conflict') {
    const conflicts = prepared.conflicts?.map((conflict) => withPrefix(prefix, conflict)) ?? null;
    return {
      ...prepared,
      files: prepared.files.map((file) => prefix + file),
      conflicts,
      texts: prepared.texts.map((text) => withPrefix(prefix, text)),
    };
  }
  const changes = prepared.changes.map((change) => withPrefix(prefix, change));
  return {
    ...prepared,
    changes,
    otherChanges: prepared.otherChanges.map((change) => withPrefix(prefix, change)),
    places: prepared.places.map((place) => withPrefix(prefix, place)),
    brokenSyntax: prepared.brokenSyntax.map((file) => prefix + file),
    notes: changesAnything(prepared) ? prepared.notes.map((note) => `In ${root}: ${note}`) : [],
  };
}

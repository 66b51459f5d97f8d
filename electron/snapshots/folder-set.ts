import { existsSync } from 'node:fs';
import { prefixOf, readExtras, withPrefix, writeBundle } from './bundle';
import type { Folder } from './folder';
import type { Objects } from './objects';
import { carryOut, movesOf } from './restore';
import type { Move, Prepared, RestoreOptions, RestoreOutcome, RestoreTarget } from './restore';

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
    return this.takeAll((folder) => folder.peek());
  }

  restore(target: RestoreTarget, options: RestoreOptions): Promise<RestoreOutcome> {
    const extras = this.present();
    const work = async () => {
      const moves = movesOf(target);
      const roots = await this.rootsIn(moves);
      const isExtra = (file = '') => roots.some((root) => file.startsWith(prefixOf(root)));
      const ownMoves = moves.filter(({ file }) => !isExtra(file));
      const prepared = [await this.main.prepare(ownMoves, options)];
      for (const folder of extras) {
        prepared.push(named(folder.root, await folder.prepare(await this.movesIn(folder.root, moves), options)));
      }
      const outcome = await carryOut(prepared, options, (snapshots) => this.bundle(extras, snapshots));
      if (!('notes' in outcome)) return outcome;
      const gone = roots.filter((root) => !extras.some((folder) => folder.root === root));
      return { ...outcome, notes: [...outcome.notes, ...gone.map((root) => `${root} is gone, and is not restored.`)] };
    };
    // Always in the same order, so that two sessions with the same folders cannot wait for each other.
    const ordered = [this.main, ...extras].sort((a, b) => (a.root < b.root ? -1 : 1));
    return ordered.reduce((inner, folder) => () => folder.hold(inner), work)();
  }

  private present(): Folder[] {
    return this.extras.filter(({ root }) => existsSync(root));
  }

  private async takeAll(take: (folder: Folder) => Promise<string>): Promise<string> {
    const extras = this.present();
    return this.bundle(extras, await Promise.all([this.main, ...extras].map(take)));
  }

  private bundle(extras: Folder[], [main = '', ...others]: string[]): Promise<string> {
    const byRoot = new Map(extras.map(({ root }, index) => [root, others[index] ?? '']));
    return this.main.derive(() => writeBundle(this.objects, main, byRoot));
  }

  private async rootsIn(moves: Move[]): Promise<string[]> {
    const extras = await Promise.all(moves.map(({ pre }) => readExtras(this.objects, pre)));
    return [...new Set(extras.flatMap((byRoot) => [...byRoot.keys()]))];
  }

  /** The moves as they apply to one extra folder. One whose snapshots lack the folder leaves it alone. */
  private async movesIn(root: string, moves: Move[]): Promise<Move[]> {
    const part = async (snapshot: string) => (await readExtras(this.objects, snapshot)).get(root);
    const own: Move[] = [];
    for (const move of moves) {
      const [pre, post] = [await part(move.pre), move.post && (await part(move.post))];
      if (!pre || post === undefined || move.file?.startsWith(prefixOf(root)) === false) continue;
      own.push({ ...move, pre, post, file: move.file?.slice(prefixOf(root).length) });
    }
    return own;
  }
}

/** Says of all that an extra folder reports which folder it is. */
function named(root: string, prepared: Prepared): Prepared {
  const prefix = prefixOf(root);
  if (prepared.status === 'refused') return { ...prepared, reason: `In ${root}: ${prepared.reason}` };
  if (prepared.status === 'conflict') {
    const conflicts = prepared.conflicts?.map((conflict) => withPrefix(prefix, conflict)) ?? null;
    return { ...prepared, files: prepared.files.map((file) => prefix + file), conflicts };
  }
  const changes = prepared.changes.map((change) => withPrefix(prefix, change));
  return { ...prepared, changes, notes: changes.length > 0 ? prepared.notes.map((note) => `In ${root}: ${note}`) : [] };
}

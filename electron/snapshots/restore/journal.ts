import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-write';
import { concatBytes, isAbsence, listPaths, statOf, TEMPORARY, toBytes } from '../../base/byte-paths';
import { messageOf, Refusal } from '../../base/refusal';
import { whenFree } from '../../base/when-free';
import type { Objects } from '../objects/objects';
import { Swap, type SwapPlan } from './swap';

/** The extension of a journal file. It moves on by a rename, which is atomic and works on a full disk. */
type Phase = 'staging' | 'swapping' | 'applied';

interface JournalEntry extends SwapPlan {
  id: string;
  /** Kept from garbage collection until the entry is dropped or goes astray. */
  safety: string;
  /** Other folders are restored with this one, so being applied here does not mean that the restore happened. */
  shared: boolean;
  /** The folder was found gone. The entry waits, in case it was only moved. */
  astray?: boolean;
  /** Tells the folder after a move, even without its staging directory. Absent where there are no birth times. */
  folder?: string;
}

export interface Recovery {
  id: string;
  applied: boolean;
  problem?: string;
}

function identityOf(folder: string): string | undefined {
  const stats = statOf(folder);
  return stats?.birthtimeMs ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
}

/** Whether the store still has the files that a lost staging directory held. */
async function canRebuild(objects: Objects, { steps }: JournalEntry): Promise<boolean> {
  const blobs = steps.flatMap(({ before }) => before?.blob ?? []);
  const stored = await objects.stored(blobs);
  return blobs.every((blob) => stored.has(blob));
}

/** A restore that is under way, recorded in the store so that it ends wholly done or wholly not. */
export class JournalledRestore {
  private readonly swap: Swap;

  private constructor(
    private readonly objects: Objects,
    private readonly name: string,
    private phase: Phase,
    readonly entry: JournalEntry,
  ) {
    this.swap = new Swap(objects, entry);
  }

  static create(objects: Objects, entry: Omit<JournalEntry, 'staging'>): JournalledRestore {
    const name = randomUUID();
    return new JournalledRestore(objects, name, 'staging', {
      ...entry,
      folder: identityOf(entry.root),
      staging: concatBytes(TEMPORARY, toBytes(name)),
    });
  }

  private static async unfinished(objects: Objects): Promise<JournalledRestore[]> {
    const restores = [];
    for (const file of await readdir(join(objects.dir, 'journal'))) {
      const [name = '', phase] = file.split('.');
      if (phase !== 'staging' && phase !== 'swapping' && phase !== 'applied') continue;
      // A restore that is running in another folder may just have moved on.
      const text = await readFile(join(objects.dir, 'journal', file), 'utf8').catch((error: unknown) => {
        if (!isAbsence(error)) throw error;
      });
      const entry = text ? (JSON.parse(text) as JournalEntry) : undefined;
      if (entry) restores.push(new JournalledRestore(objects, name, phase, entry));
    }
    return restores;
  }

  /** The unfinished restores whose folder is where the journal says. */
  static async inPlace(objects: Objects): Promise<JournalledRestore[]> {
    return (await JournalledRestore.unfinished(objects)).filter(({ entry }) => !entry.astray);
  }

  /** Takes over the unfinished restores whose folder has come to be `root`, by a move. */
  static async adopt(objects: Objects, root: string): Promise<JournalledRestore[]> {
    const adopted = [];
    for (const { name, phase, entry } of await JournalledRestore.unfinished(objects)) {
      const isStagedIn = (folder: string) => existsSync(join(folder, entry.staging));
      // If it is in both places, then `root` is a copy.
      const moved = entry.root === root ? entry.astray : !isStagedIn(entry.root);
      const isSameFolder = !!entry.folder && entry.folder === identityOf(root);
      if (!moved || !(isStagedIn(root) || (isSameFolder && (await canRebuild(objects, entry))))) continue;
      const restore = new JournalledRestore(objects, name, phase, { ...entry, root, astray: false });
      await restore.save();
      adopted.push(restore);
    }
    return adopted;
  }

  /** Throws if the restore did not happen, with the folder as it was. */
  async run(hooks: { onPlanned(): Promise<void>; onApplied(): Promise<void> }): Promise<void> {
    try {
      await this.save();
      await this.objects.unsynced.sync();
      await hooks.onPlanned();
      await this.swap.stage();
      await this.enter('swapping');
      await this.swap.apply();
      await this.enter('applied');
      await hooks.onApplied();
    } catch (error) {
      await rm(this.file('new'), { force: true });
      if (this.phase === 'applied') await this.enter('swapping');
      const { problem } = await this.settle();
      if (error instanceof Refusal && !problem) throw error;
      const outcome = problem ?? 'Nothing was changed.';
      throw new Refusal(`The restore failed: ${messageOf(error).replace(/\.$/, '')}. ${outcome}`, { cause: error });
    }
    await this.settle();
  }

  /** Like `settle`, after a crash. `happened` says whether a restore's `onApplied` had run. */
  async recover(happened: (id: string) => boolean): Promise<Recovery> {
    if (this.phase === 'applied' && this.entry.shared && !happened(this.entry.id)) await this.enter('swapping');
    return this.settle();
  }

  /** Completes a restore that was applied and rolls back any other. If that fails, the entry stays for another try. */
  async settle(): Promise<Recovery> {
    const { id, root } = this.entry;
    const applied = this.phase === 'applied';
    let problem;
    try {
      if (!statOf(root)) {
        this.entry.astray = true;
        await this.save();
        problem = `The folder ${root} is gone, with an interrupted restore in it. If it was moved, Turnwise settles that before its next snapshot there.`;
        return { id, applied, problem };
      }
      if (this.phase === 'swapping') {
        const left = await this.swap.rollBack();
        await this.enter('staging');
        if (left.length > 0) problem = `The restore was rolled back, except for newer changes to ${listPaths(left)}.`;
      } else if (applied) {
        await this.swap.tidy();
      }
      await this.swap.removeStaging();
      await rm(this.file(this.phase), { force: true });
    } catch (error) {
      problem = `A restore in ${root} could not be ${applied ? 'tidied up' : 'rolled back'}: ${messageOf(error)}. No file is lost, and Turnwise tries again when it next starts.`;
    }
    return problem ? { id, applied, problem } : { id, applied };
  }

  get isHalfDone(): boolean {
    return this.phase === 'swapping';
  }

  private file(extension: Phase | 'new'): string {
    return join(this.objects.dir, 'journal', `${this.name}.${extension}`);
  }

  private async save(): Promise<void> {
    await writeAtomically(this.file(this.phase), JSON.stringify(this.entry), {
      temporary: this.file('new'),
      flush: true,
    });
  }

  private async enter(phase: Phase): Promise<void> {
    await whenFree(() => rename(this.file(this.phase), this.file(phase)));
    this.phase = phase;
  }
}

import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  ancestorsOf,
  childOf,
  codeOf,
  concatBytes,
  fold,
  hasRealParents,
  isAlias,
  onDisk,
  readNamesSync,
  statOf,
  toBytes,
  toText,
  type BytePath,
} from '../../base/byte-paths';
import { Refusal } from '../../base/refusal';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { isHeldOpen, whenFree } from '../../base/when-free';
import { hasSeparateAcls, writeAcl, writeStagedAttributes } from '../attributes/attributes';
import { objectId, type Objects } from '../objects/objects';
import { RawReader } from '../objects/raw-reader';
import { MODE } from '../objects/trees';
import { Unsynced } from '../objects/unsynced';
import { DirectoryWriter, type DirectoryPlan, type Side } from './directory-writer';
import { linkOver } from './hard-links';
import type { FileState, FileStep } from './plan';

export interface SwapPlan {
  root: string;
  /** A directory in the folder, so on its file system, that holds the files on their way in and out. */
  staging: BytePath;
  steps: FileStep[];
  directories: DirectoryPlan;
}

const isFile = (state: FileState | null) => !!state && state.mode !== MODE.link;

const parentsOf = (steps: FileStep[]) => [...new Set(steps.flatMap(({ path }) => ancestorsOf(path)))];

const changedMeanwhile = (path: BytePath) =>
  new Refusal(`${toText(path)} changed while the restore ran. Stop whatever is writing to it and try again.`);

const onceFree = <T>(path: BytePath, use: () => T | Promise<T>) =>
  whenFree(use).catch((error: unknown) => {
    throw isHeldOpen(error) ? new Error(`another program has ${toText(path)} open`, { cause: error }) : error;
  });

/**
 * Writes a restore into a folder. New files are written in full beside it first. After that every change is a rename,
 * and so is every step back: neither needs room on the disk.
 */
export class Swap {
  private readonly directories: DirectoryWriter;
  private readonly reader = new RawReader();

  constructor(
    private readonly objects: Objects,
    private readonly plan: SwapPlan,
  ) {
    this.directories = new DirectoryWriter(plan.root, plan.directories);
  }

  /** Changes none of the user's files. */
  async stage(): Promise<void> {
    await this.makeStaging();
    const { root, steps } = this.plan;
    const files = new Map<BytePath, BytePath>();
    const unsynced = new Unsynced();
    for (const [index, step] of steps.entries()) {
      const { path, before, after } = step;
      // What is about to leave must be readable from the safety snapshot.
      if (before) await this.objects.read('blob', before.blob);
      if (after) await this.write(this.incoming(index), after, path);
      if (!isFile(after)) continue;
      files.set(path, this.incoming(index));
      unsynced.add(join(root, this.incoming(index)));
    }
    // Without the sync, a power cut could keep a rename and lose the bytes.
    await unsynced.sync();
    const owner = fs.statSync(root);
    for (const { path, after } of steps.filter((step) => files.has(step.path))) {
      if (sliceIsOver()) await nextSlice();
      writeStagedAttributes(this.at(files.get(path)!), await this.attributesOf(after!), after!.bits, owner);
    }
    for (const { path, after, linkTo } of steps) {
      const original = linkTo && (files.get(linkTo) ?? ((await this.holds(linkTo, after!)) && linkTo));
      if (original) linkOver(root, original, files.get(path)!);
    }
  }

  async apply(): Promise<void> {
    this.directories.open();
    // Deletions go first, since a file may take the place of a directory, or the reverse.
    const steps = [...this.plan.steps.entries()].sort(([, a], [, b]) => Number(!!a.after) - Number(!!b.after));
    for (const [index, { path, before, after }] of steps) {
      if (sliceIsOver()) await nextSlice();
      if (before && !(await this.moveOut(path, before, this.outgoing(index)))) throw changedMeanwhile(path);
      if (after && !(await this.moveIn(this.incoming(index), path, 'after'))) throw changedMeanwhile(path);
    }
    // A process that has a file open goes on writing to it after the move.
    for (const [index, { path, before }] of steps) {
      if (sliceIsOver()) await nextSlice();
      if (before && !(await this.holds(this.outgoing(index), before))) throw changedMeanwhile(path);
    }
  }

  /** Takes back as much of `apply` as has happened. Returns the paths that it left, since others had written them. */
  async rollBack(): Promise<BytePath[]> {
    const steps = [...this.plan.steps.entries()];
    const isRebuilt = !statOf(this.at(this.plan.staging));
    if (isRebuilt) {
      // Something like `git clean` has run since a crash.
      await this.makeStaging();
      for (const [index, { path, before }] of steps) {
        if (!before) continue;
        const staged = this.outgoing(index);
        await this.write(staged, before, path);
        if (isFile(before))
          writeStagedAttributes(
            this.at(staged),
            await this.attributesOf(before),
            before.bits,
            fs.statSync(this.plan.root),
          );
      }
    }

    this.directories.open();
    const left = new Set<BytePath>();
    for (const [index, { path, before, after }] of steps) {
      if (sliceIsOver()) await nextSlice();
      if (!after || statOf(this.at(this.incoming(index)))) continue;
      if (await this.moveOut(path, after, this.incoming(index))) continue;
      if (!before && statOf(this.at(path))?.isDirectory() === false) left.add(path);
    }
    for (const [index, { path, before }] of steps) {
      if (sliceIsOver()) await nextSlice();
      const outgoing = this.outgoing(index);
      if (!before || !statOf(this.at(outgoing)) || (await this.moveIn(outgoing, path, 'before'))) continue;
      if (await this.holds(path, before)) continue;
      left.add(path);
      // Written at the very moment that it left, so no snapshot has it.
      if (!(await this.holds(outgoing, before)))
        await this.moveIn(outgoing, concatBytes(path, '.before-restore'), 'before');
    }
    const added = this.plan.steps.filter(({ before }) => !before);
    this.directories.removeEmpty(parentsOf(added), 'before');
    this.directories.close();
    if (isRebuilt) await this.writeAcls('before');
    return [...left];
  }

  /** After `apply`, once there is no way back. */
  async tidy(): Promise<void> {
    const { root, steps } = this.plan;
    const deleted = steps.filter(({ after }) => !after);
    this.directories.removeEmpty(parentsOf(deleted), 'after');

    // Where the file system ignores case, files have gone into a directory that still has its other spelling.
    const spellings = new Map(parentsOf(deleted).map((dir) => [fold(dir), dir]));
    for (const dir of parentsOf(steps.filter(({ before }) => !before))) {
      const old = spellings.get(fold(dir)) ?? dir;
      if (old !== dir && isAlias(root, dir)) fs.renameSync(this.at(old), this.at(dir));
    }
    this.directories.takeSteps();
    await this.writeAcls('after');
  }

  async removeStaging(): Promise<void> {
    await fs.promises.rm(this.at(this.plan.staging), { recursive: true, force: true, maxRetries: 3 });
  }

  private async writeAcls(side: Side): Promise<void> {
    for (const { path, [side]: state } of hasSeparateAcls() ? this.plan.steps : []) {
      if (sliceIsOver()) await nextSlice();
      const isThere = isFile(state) && hasRealParents(this.plan.root, path) && statOf(this.at(path))?.isFile();
      if (isThere) writeAcl(this.at(path), await this.attributesOf(state!));
    }
  }

  private at(path: BytePath) {
    return onDisk(this.plan.root, path);
  }

  private incoming(index: number): BytePath {
    return childOf(this.plan.staging, toBytes(`in-${index}`));
  }

  private outgoing(index: number): BytePath {
    return childOf(this.plan.staging, toBytes(`out-${index}`));
  }

  private async makeStaging(): Promise<void> {
    await fs.promises.mkdir(this.at(this.plan.staging));
    await fs.promises.writeFile(this.at(childOf(this.plan.staging, '.gitignore')), '*\n');
  }

  /** Only the user can read the file until it has its attributes. */
  private async write(staged: BytePath, { blob, mode }: FileState, destination: BytePath): Promise<void> {
    const content = await this.objects.read('blob', blob);
    if (mode === MODE.link) return this.writeLink(staged, content, destination);
    await fs.promises.writeFile(this.at(staged), content, { mode: 0o600 });
  }

  private async attributesOf({ attributes }: FileState): Promise<string | null> {
    return attributes ? String(await this.objects.read('blob', attributes)) : null;
  }

  private writeLink(staged: BytePath, target: Buffer, link: BytePath): void {
    if (process.platform !== 'win32') return fs.symlinkSync(target, this.at(staged));
    // Windows has two kinds of link, and would look for the target from the staging directory.
    const resolved = resolve(this.plan.root, dirname(toText(link)), target.toString());
    const type = fs.statSync(resolved, { throwIfNoEntry: false })?.isDirectory() ? 'dir' : 'file';
    try {
      fs.symlinkSync(target.toString(), this.at(staged), type);
    } catch (error) {
      if (codeOf(error) !== 'EPERM') throw error;
      throw new Refusal(
        `${toText(link)} is a link, which Windows makes only in Developer Mode. Turn that on and try again.`,
      );
    }
  }

  /** Whether a path has exactly these bytes, and is not reached through a link. */
  private async holds(path: BytePath, { blob, mode }: FileState): Promise<boolean> {
    if (!hasRealParents(this.plan.root, path)) return false;
    const stats = statOf(this.at(path));
    if (!stats || !(mode === MODE.link ? stats.isSymbolicLink() : stats.isFile())) return false;
    const content = await this.reader.read(this.at(path), mode);
    return (await objectId('blob', content)) === blob;
  }

  /** False if the path does not hold `state`. */
  private moveOut(path: BytePath, state: FileState, staged: BytePath): Promise<boolean> {
    return onceFree(path, async () => {
      if (!(await this.holds(path, state))) return false;
      fs.renameSync(this.at(path), this.at(staged));
      return true;
    });
  }

  /** False if anything but empty directories is in the way. */
  private moveIn(staged: BytePath, path: BytePath, side: Side): Promise<boolean> {
    return onceFree(path, () => this.place(staged, path, side));
  }

  private place(staged: BytePath, path: BytePath, side: Side): boolean {
    if (!this.directories.make(ancestorsOf(path), side) || !this.removeIfEmpty(path)) return false;
    fs.renameSync(this.at(staged), this.at(path));
    return true;
  }

  private removeIfEmpty(path: BytePath): boolean {
    const stats = statOf(this.at(path));
    if (!stats?.isDirectory()) return !stats;
    if (!readNamesSync(this.plan.root, path).every((name) => this.removeIfEmpty(childOf(path, name)))) return false;
    fs.rmdirSync(this.at(path));
    return true;
  }
}

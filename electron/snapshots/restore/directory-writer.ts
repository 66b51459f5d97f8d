import fs from 'node:fs';
import { ancestorsOf, hasRealParents, onDisk, statOf, withSlash, type BytePath } from '../../base/byte-paths';
import { writeAttributes } from '../attributes/attributes';
import { inheritedAttributes } from '../attributes/inherited';
import type { DirectoryStep } from './directory-steps';

export type Side = 'before' | 'after';

/** On each side, the directories that have unusual permissions or that exist though they are empty. */
export interface DirectoryPlan extends Record<Side, [BytePath, number][]> {
  /** Each side as a snapshot lists them, and those to change. A default ACL gives a directory other than the usual bits. */
  attributes?: Record<Side | 'steps', [BytePath, string][]> & { usualBits: number };
  steps?: DirectoryStep[];
}

const deepestFirst = (a: BytePath, b: BytePath) => b.length - a.length;

/** Makes and removes the directories of a restore. */
export class DirectoryWriter {
  private readonly sides: Record<Side, { bits: Map<BytePath, number>; attributes: Map<BytePath, string> }>;

  constructor(
    private readonly root: string,
    private readonly plan: DirectoryPlan,
  ) {
    const of = (side: Side) => ({ bits: new Map(plan[side]), attributes: new Map(plan.attributes?.[side]) });
    this.sides = { before: of('before'), after: of('after') };
  }

  /** Makes those that are missing, in their order. False if a file or a link is in the place of one. */
  make(dirs: BytePath[], side: Side): boolean {
    const { bits, attributes } = this.sides[side];
    for (const dir of dirs) {
      const place = onDisk(this.root, dir);
      const stats = statOf(place);
      if (stats && !stats.isDirectory()) return false;
      if (stats) continue;
      fs.mkdirSync(place);
      const wanted = bits.get(dir) ?? this.plan.attributes?.usualBits ?? fs.statSync(place).mode & 0o777;
      // It stays open to its owner until the last step.
      writeAttributes(place, inheritedAttributes(attributes, dir), wanted | 0o700, fs.statSync(this.root));
    }
    return true;
  }

  /** Lets the restore write in the read-only directories that it is going to remove or to give other permissions. */
  open(): void {
    for (const [dir, bits] of this.readOnly().toReversed()) this.setBits(dir, bits | 0o700, 'before');
  }

  /** After a rollback. */
  close(): void {
    for (const [dir, bits] of this.readOnly()) this.setBits(dir, bits, 'before');
  }

  /** Spares those that are empty on that side. */
  removeEmpty(dirs: BytePath[], side: Side): void {
    for (const dir of dirs.filter((each) => !this.sides[side].bits.has(each)).sort(deepestFirst)) this.remove(dir);
  }

  /** These steps destroy nothing and can be taken twice, so they need no way back. */
  takeSteps(): void {
    for (const [dir, attributes] of this.plan.attributes?.steps ?? []) {
      this.change(dir, 'after', (place, mode) =>
        writeAttributes(place, attributes, mode & 0o777, fs.statSync(this.root)),
      );
    }
    for (const [dir, bits] of (this.plan.steps ?? []).toSorted(([a], [b]) => deepestFirst(a, b))) {
      if (bits === null) this.remove(dir);
      else this.setBits(dir, bits, 'after');
    }
  }

  private readOnly(): [BytePath, number][] {
    const changing = new Set(this.plan.steps?.map(([dir]) => dir));
    const found = this.plan.before.filter(([dir, bits]) => changing.has(dir) && (bits & 0o700) !== 0o700);
    return found.sort(([a], [b]) => deepestFirst(a, b));
  }

  private setBits(dir: BytePath, bits: number, side: Side): void {
    this.change(dir, side, (place, mode) => fs.chmodSync(place, bits | (mode & 0o7000)));
  }

  private change(dir: BytePath, side: Side, act: (place: string | Buffer, mode: number) => void): void {
    const place = onDisk(this.root, dir);
    try {
      if (this.make(ancestorsOf(withSlash(dir)), side)) act(place, fs.statSync(place).mode);
    } catch {
      // The directory belongs to another user.
    }
  }

  private remove(dir: BytePath): void {
    try {
      if (hasRealParents(this.root, withSlash(dir))) fs.rmdirSync(onDisk(this.root, dir));
    } catch {
      // The directory holds something else, or is in use.
    }
  }
}

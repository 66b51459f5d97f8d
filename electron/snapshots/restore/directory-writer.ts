import fs from 'node:fs';
import { ancestorsOf, hasRealParents, onDisk, statOf, withSlash, type BytePath } from '../../base/byte-paths';
import { inheritedAttributes, writeDirectoryMetadata } from '../objects/directory-metadata';
import type { DirectoryStep } from './directory-steps';

export type Side = 'before' | 'after';

/** On each side, the directories that have unusual permissions or that exist though they are empty. */
export interface DirectoryPlan extends Record<Side, [BytePath, number][]> {
  /** As a snapshot lists them. A parent's default ACL would give a directory other bits than the usual. */
  attributes?: Record<Side, [BytePath, string][]> & { usualBits: number };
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
      const wanted = inheritedAttributes(attributes, dir);
      const usual = wanted === undefined ? undefined : this.plan.attributes?.usualBits;
      writeDirectoryMetadata(place, bits.get(dir) ?? usual, wanted);
    }
    return true;
  }

  /** Spares those that are empty on that side. */
  removeEmpty(dirs: BytePath[], side: Side): void {
    for (const dir of dirs.filter((each) => !this.sides[side].bits.has(each)).sort(deepestFirst)) this.remove(dir);
  }

  /** These steps destroy nothing and can be taken twice, so they need no way back. */
  takeSteps(): void {
    for (const [dir, bits] of (this.plan.steps ?? []).toSorted(([a], [b]) => deepestFirst(a, b))) {
      try {
        if (bits === null) this.remove(dir);
        else if (this.make(ancestorsOf(withSlash(dir)), 'after')) writeDirectoryMetadata(onDisk(this.root, dir), bits);
      } catch {
        // The directory belongs to another user.
      }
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

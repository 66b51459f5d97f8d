import type { Stats } from 'node:fs';
import { MODE } from './trees';

export const gitModeOf = (stats: Stats) =>
  stats.isSymbolicLink() ? MODE.link : stats.mode & 0o100 ? MODE.executable : MODE.file;

const withExecute = (bits: number) => bits | 0o100 | ((bits & 0o044) >> 2);

/** Git keeps only the execute bit. Snapshots list the rest where they differ from what a new file would get. */
export class Permissions {
  constructor(private readonly ofNewFile: number) {}

  /** What a snapshot lists for these bits, if anything. */
  unusual(mode: string, bits: number): number | undefined {
    return mode === MODE.link || bits === this.bits(mode, undefined) ? undefined : bits;
  }

  /** The bits to give a path. The git mode decides whether it is executable. */
  bits(mode: string, listed: number | undefined): number {
    const bits = listed ?? this.ofNewFile;
    const executable = mode === MODE.executable || (mode === MODE.tree && process.platform !== 'win32');
    if (executable === Boolean(bits & 0o100)) return bits;
    return executable ? withExecute(bits) : bits & ~0o111;
  }
}

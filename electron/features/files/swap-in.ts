import { lstatSync, renameSync } from 'node:fs';
import { exchange } from './exchange';

export const inodeAt = (file: string) => lstatSync(file, { bigint: true, throwIfNoEntry: false })?.ino;

/**
 * Puts `temporary` in the place of `file`, if that is the `expected` one. No call asks and renames in one step, so the two
 * are exchanged, and changed back if another file comes out. What is left at `temporary` has been superseded.
 */
export function swapIn(temporary: string, file: string, expected: bigint | undefined): boolean {
  for (let isFirst = true; ; isFirst = false) {
    const placed = inodeAt(temporary);
    if (!exchange(temporary, file)) {
      if (isFirst && inodeAt(file) !== expected) return false;
      renameSync(temporary, file);
      return isFirst;
    }
    // Nothing comes out where a file system takes the exchange for a plain rename.
    if ((inodeAt(temporary) ?? expected) === expected) return isFirst;
    expected = placed;
  }
}

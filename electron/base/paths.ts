import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

export const expandHome = (file: string) => file.replace(/^~(?=$|[\\/])/, () => homedir());

/** Whether `inner` is `outer` or lies below it. */
export function contains(outer: string, inner: string): boolean {
  const relative = path.relative(outer, inner);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** The first of `folder` and those above it that passes a test. */
export function nearestFolder(folder: string, passes: (folder: string) => boolean): string | undefined {
  if (passes(folder)) return folder;
  return folder === path.dirname(folder) ? undefined : nearestFolder(path.dirname(folder), passes);
}

/** Whether two of git's paths are the same, or one lies below the other. */
export const pathsOverlap = (one: string, other: string) =>
  `${one}/`.startsWith(`${other}/`) || other.startsWith(`${one}/`);

/** Changes whenever the file or folder does. Empty if there is none, and the cause if it cannot be looked at. */
export function stampOf(file: string): string {
  try {
    const stat = statSync(file, { throwIfNoEntry: false });
    return stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}` : '';
  } catch (error) {
    return String((error as NodeJS.ErrnoException).code);
  }
}

/** A shell stays in a worktree that has been removed, and then only the shell knows its name. */
export function currentFolder(): string {
  try {
    return realpathSync.native('.');
  } catch {
    return process.env.PWD ?? '';
  }
}

import { renameSync, rmSync, writeFileSync, type PathLike } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { whenFree } from './when-free';

interface Options {
  /** On the same disk as the file. Writers that may run at once each need their own. */
  temporary?: PathLike;
  mode?: number;
  /** Has the content reach the disk first, so that a power cut cannot leave an empty file. */
  flush?: boolean;
}

type Content = string | NodeJS.ArrayBufferView;

/**
 * Replaces `file` in one step, so that no reader and no crash finds half of it. A function as `content` writes the
 * temporary file itself. Nothing is awaited between `onlyIf` and the replacement. Says whether that happened.
 */
export async function writeAtomically(
  file: PathLike,
  content: Content | Iterable<string> | (() => Promise<void>),
  { temporary = `${String(file)}.new`, onlyIf = () => true, ...options }: Options & { onlyIf?: () => boolean } = {},
): Promise<boolean> {
  let replaced = false;
  // What a crash left may be a link, which a write would follow.
  rmSync(temporary, { force: true });
  try {
    await (typeof content === 'function' ? content() : writeFile(temporary, content, { ...options, flag: 'wx' }));
    replaced = await whenFree(() => onlyIf() && (renameSync(temporary, file), true));
    return replaced;
  } finally {
    if (!replaced) await rm(temporary, { force: true }).catch(() => {});
  }
}

/** The same where nothing can be awaited. The caller decides how to wait for a file that is held open. */
export function writeAtomicallySync(
  file: string,
  content: Content,
  { temporary = `${file}.new`, ...options }: Options = {},
): void {
  rmSync(temporary, { force: true });
  try {
    writeFileSync(temporary, content, { ...options, flag: 'wx' });
    renameSync(temporary, file);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

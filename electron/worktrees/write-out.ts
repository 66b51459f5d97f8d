import fs from 'node:fs';
import type { FileVersion } from '../../shared/snapshots';
import { onDisk, parentOf, type BytePath } from '../base/byte-paths';
import { MODE, type Store } from '../snapshots';

/** Writes files of the store into a folder, over nothing. */
export async function writeOut(store: Store, folder: string, files: Map<BytePath, FileVersion>): Promise<void> {
  for (const [file, { blob, mode }] of files) {
    await fs.promises.mkdir(onDisk(folder, parentOf(file)), { recursive: true });
    const [place, content] = [onDisk(folder, file), await store.bytes(blob)];
    if (mode === MODE.link) await fs.promises.symlink(content, place);
    else await fs.promises.writeFile(place, content, { flag: 'wx', mode: mode === MODE.executable ? 0o777 : 0o666 });
  }
}

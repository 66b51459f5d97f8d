import fs from 'node:fs';
import {
  ancestorsOf,
  childOf,
  leadsToOneOf,
  listPaths,
  onDisk,
  readNamesSync,
  ROOT,
  statOf,
  toText,
  type BytePath,
} from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import type { DirectoryStep } from './directory-steps';
import type { FileStep } from './plan';

/** Why these steps cannot be carried out whole, or not without destroying what no snapshot holds. */
export async function findObstacle(
  root: string,
  steps: FileStep[],
  directorySteps: DirectoryStep[],
): Promise<string | undefined> {
  const isLeaving = leadsToOneOf(
    root,
    steps.filter(({ before }) => before).map(({ path }) => path),
  );

  const unsaved = new Set<BytePath>();
  const directories = new Set([ROOT]);
  const inspect = (path: BytePath) => {
    const stats = statOf(onDisk(root, path));
    if (!stats?.isDirectory()) {
      if (stats && !isLeaving(path)) unsaved.add(path);
      return;
    }
    for (const name of readNamesSync(root, path)) inspect(childOf(path, name));
  };

  for (const { path, before } of steps) {
    if (sliceIsOver()) await nextSlice();
    const ancestors = ancestorsOf(path);
    const blocked = ancestors.findIndex((dir) => !statOf(onDisk(root, dir))?.isDirectory());
    directories.add((blocked < 0 ? ancestors.at(-1) : ancestors[blocked - 1]) ?? ROOT);
    if (!before) inspect(ancestors[blocked] ?? path);
  }
  if (unsaved.size > 0) {
    return `This restore would destroy ${listPaths([...unsaved])}, which no snapshot holds. Move that away and try again.`;
  }

  // The restore opens those for itself.
  for (const [dir] of directorySteps)
    if (statOf(onDisk(root, dir))?.uid === process.geteuid?.()) directories.delete(dir);
  for (const dir of directories) {
    try {
      fs.accessSync(onDisk(root, dir), fs.constants.W_OK | fs.constants.X_OK);
    } catch {
      return `The folder ${dir ? toText(dir) : root} is not writable. Make it writable and try again.`;
    }
  }
  return undefined;
}

// An `.envrc` in a worktree needs the ignored files that it reads in the main checkout.
import path from 'node:path';
import { targetStatOf, toBytes } from '../base/byte-paths';
import { contains } from '../base/paths';
import { readPart } from '../base/read-part';
import type { Environment } from '../base/variables';
import { Markers } from '../snapshots';
import { watchedBy } from './direnv';

const MOST_INPUT_BYTES = 1 << 20;

/** The text of a small file, as settings are. */
function smallText(file: string): string | null {
  const stats = targetStatOf(file);
  const text = stats?.isFile() && stats.size <= MOST_INPUT_BYTES ? readPart(file, 0, stats.size) : null;
  return text?.includes('\0') ? null : text;
}

/**
 * The files of the checkout at `root` that the loaded `.envrc` reads, apart from direnv's own cache and what a tool has
 * installed. direnv does not see a plain `source` or `cat`, so the files that an `.envrc` names count too.
 */
export function envrcInputs(env: Environment, root: string): string[] {
  const watched = watchedBy(env).filter((file) => contains(root, file));
  const named = watched
    .filter((file) => path.basename(file).startsWith('.envrc'))
    .flatMap((file) =>
      (smallText(file) ?? '')
        .replace(/^\s*#.*/gm, '')
        .split(/[\s"'`;|&<>()]+/)
        .map((word) => path.resolve(path.dirname(file), word.replace(/^\$\{?PWD\}?\//, ''))),
    );
  const markers = new Markers(root);
  return [...new Set([...watched, ...named])]
    .filter((file) => contains(root, file) && smallText(file) !== null)
    .map((file) => path.relative(root, file).replaceAll(path.sep, '/'))
    .filter((file) => !file.split('/').includes('.direnv') && !markers.covers(toBytes(file)));
}

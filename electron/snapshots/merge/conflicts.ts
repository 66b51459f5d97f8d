import { createHash } from 'node:crypto';
import type { Conflict, FileVersion, Resolutions } from '../../../shared/snapshots';
import { toText, type BytePath } from '../../base/byte-paths';
import type { Edit } from '../../git';
import { joinLines, readLines } from '../objects/lines';
import type { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { editTree, fileFinder } from '../objects/trees';

/** Long enough that no line of the user's, such as an underlined heading or an old conflict, reads as a marker. */
export const MARKER_SIZE = 211;
const CONTEXT_LINES = 3;
const MAX_SHOWN_BYTES = 100_000;

/** A path that git could not merge. A side that lacks it is null. */
export interface Unmerged {
  path: BytePath;
  current: FileVersion | null;
  restored: FileVersion | null;
}

type Part = string[] | { current: string[]; restored: string[] };

/**
 * Applies the user's choices to a tree with conflict markers, or lists the conflicts that have none yet.
 * `open` is null where git offers no clean sides to choose from.
 */
export async function resolveConflicts(
  { root, objects }: { root: string; objects: Objects },
  writer: ObjectWriter,
  merged: { tree: string; unmerged: Unmerged[] },
  resolutions: Resolutions,
): Promise<{ tree: string } | { open: Conflict[] | null }> {
  const find = fileFinder(objects, merged.tree);
  const edits: Edit[] = [];
  const open: Conflict[] = [];

  for (const { path, ...versions } of merged.unmerged) {
    // A path that neither side has was renamed two ways. For that, and for a file that was renamed onto another,
    // git gives its own merge of the content in place of the two sides.
    const sides = await Promise.all(
      [versions.current, versions.restored].map((side) => readLines(objects, side?.blob)),
    );
    if (!(versions.current ?? versions.restored) || sides.some((lines) => lines.some(markerOf))) return { open: null };
    const marked = await find(path);
    const parts = versions.current && versions.restored ? splitAtMarkers(await readLines(objects, marked?.blob)) : [];
    // The id holds the content, so a choice made before the file changed again applies to nothing.
    const idOf = (index: number) =>
      createHash('sha1')
        .update(JSON.stringify([root, path, versions, parts[index]]))
        .update(`${index}`)
        .digest('hex');

    if (!marked || parts.length < 2) {
      const side = resolutions[idOf(0)];
      if (side) edits.push({ path, before: marked, after: versions[side] });
      else open.push({ kind: 'file', id: idOf(0), path: toText(path), ...versions });
      continue;
    }

    const chosen: string[][] = [];
    for (const [index, part] of parts.entries()) {
      const side = Array.isArray(part) ? null : resolutions[idOf(index)];
      if (Array.isArray(part)) chosen.push(part);
      else if (!side) open.push({ kind: 'lines', id: idOf(index), path: toText(path), ...describe(parts, index) });
      else if (index < parts.length - 2 || asLines(parts.at(-1)).length > 0) chosen.push(part[side]);
      else chosen.push(endingLike(part[side], sides[side === 'current' ? 0 : 1] ?? []));
    }
    edits.push({
      path,
      before: marked,
      after: { ...marked, blob: await writer.add('blob', joinLines(chosen.flat())) },
    });
  }
  return open.length > 0 ? { open } : { tree: await editTree(objects, writer, merged.tree, edits) };
}

const markerOf = (line: string) =>
  ['<', '=', '>'].find((sign) => line[0] === sign && line.startsWith(sign.repeat(MARKER_SIZE)));

/** Merged lines and conflicts by turns, beginning and ending with merged lines. */
function splitAtMarkers(lines: string[]): Part[] {
  let into: string[] = [];
  const parts: Part[] = [into];
  let conflict = { current: into, restored: into };
  for (const line of lines) {
    const marker = markerOf(line);
    if (marker === '<') parts.push((conflict = { current: (into = []), restored: [] }));
    else if (marker === '=') into = conflict.restored;
    else if (marker === '>') parts.push((into = []));
    else into.push(line);
  }
  return parts;
}

const asLines = (part: Part = []) => (Array.isArray(part) ? part : part.current);

/** Git ends the last line before a marker, even where the file did not. */
function endingLike(lines: string[], file: string[]) {
  const last = file.at(-1);
  return last && !last.endsWith('\n') && lines.length > 0 ? lines.with(-1, last) : lines;
}

function describe(parts: Part[], index: number) {
  const shown = (lines: string[]) => joinLines(lines).toString('utf8', 0, MAX_SHOWN_BYTES);
  const part = parts[index] ?? [];
  return {
    line: parts.slice(0, index).reduce((line, earlier) => line + asLines(earlier).length, 1),
    above: shown(asLines(parts[index - 1]).slice(-CONTEXT_LINES)),
    current: shown(asLines(part)),
    restored: shown(Array.isArray(part) ? part : part.restored),
    below: shown(asLines(parts[index + 1]).slice(0, CONTEXT_LINES)),
  };
}

import type { FileDiff, Hunk } from '../../shared/snapshots';
import { decodeFile, isUtf16 } from './decoding';
import { textHunks } from './text-hunks';

/** More changed lines than a screen holds. */
export const OPENING_LINES = 300;

/**
 * Two versions of a file as text, with the hunks between them. `gitHunks` are those between their bytes, and null if a
 * version is missing. Unless `whole` is set, a long diff is cut to its opening.
 */
export function diffVersions(
  versions: (Buffer | null)[],
  gitHunks: Hunk[] | null,
  whole: boolean,
  encoding?: string,
): FileDiff {
  const decoded = versions.map((bytes) => (bytes ? decodeFile(bytes, encoding) : undefined));
  if (decoded.includes(null)) return { kind: 'binary', bytes: versions.flatMap((bytes) => bytes?.length ?? []) };

  const [before = '', after = ''] = decoded.map((version) => version?.text);
  const encodings = [...new Set(decoded.flatMap((version) => version?.encoding ?? []))];
  const byteHunks = encodings.length < 2 && !isUtf16(encodings[0]);
  const shared = { kind: 'text', encodings, byteHunks, labelled: decoded.some((one) => one?.labelled) } as const;
  const compared = gitHunks && (byteHunks ? gitHunks : textHunks(before, after));
  const hunks = compared ?? [{ oldStart: 0, oldLines: countLines(before), newStart: 0, newLines: countLines(after) }];
  const opening = whole ? null : openingOf(hunks);
  const last = opening?.at(-1);
  if (!opening || !last) return { ...shared, before, after, hunks, partial: false };
  return {
    ...shared,
    before: firstLines(before, last.oldStart + last.oldLines),
    after: firstLines(after, last.newStart + last.newLines),
    hunks: opening,
    partial: true,
  };
}

/** Null if the hunks are short enough as they are. */
function openingOf(hunks: Hunk[]): Hunk[] | null {
  let lines = 0;
  const last = hunks.findIndex(({ oldLines, newLines }) => (lines += oldLines + newLines) > OPENING_LINES);
  if (last < 0) return null;
  return hunks.slice(0, last + 1).map((hunk) => ({
    ...hunk,
    oldLines: Math.min(hunk.oldLines, OPENING_LINES),
    newLines: Math.min(hunk.newLines, OPENING_LINES),
  }));
}

const afterLine = (text: string, from: number) => text.indexOf('\n', from) + 1 || text.length;

function countLines(text: string): number {
  let lines = 0;
  for (let end = 0; end < text.length; end = afterLine(text, end)) lines++;
  return lines;
}

function firstLines(text: string, lines: number): string {
  let end = 0;
  while (lines-- > 0) end = afterLine(text, end);
  return text.slice(0, end);
}

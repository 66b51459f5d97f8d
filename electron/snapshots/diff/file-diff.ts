import type { FileContent, FileDiff, Hunk } from '../../../shared/snapshots';
import { listHunks } from '../objects/lines';
import type { Objects } from '../objects/objects';
import { MAX_SHOWN_BYTES, readContent } from './changes';

/** More changed lines than a screen holds. */
const OPENING_LINES = 300;

/** Two versions of a file with git's hunks between them. Unless `whole` is set, a long diff is cut to its opening. */
export async function readDiff(objects: Objects, blobs: (string | null)[], whole: boolean): Promise<FileDiff> {
  const [oldBlob, newBlob] = blobs;
  const sizes = await objects.sizes(blobs.filter((blob) => blob !== null));
  const comparable = oldBlob && newBlob && sizes.every((bytes = 0) => bytes <= MAX_SHOWN_BYTES);
  const [found, ...contents] = await Promise.all([
    comparable ? listHunks(objects, oldBlob, newBlob, whole ? Infinity : OPENING_LINES + 1) : null,
    ...blobs.map(async (blob) => (blob ? readContent(objects, blob) : null)),
  ]);
  const unshown = contents.find((content) => content !== null && content.kind !== 'text');
  if (unshown) return { kind: unshown.kind, bytes: sizes.map((bytes = 0) => bytes) };

  const [before = '', after = ''] = contents.map(textOf);
  const hunks = found ?? [{ oldStart: 0, oldLines: countLines(before), newStart: 0, newLines: countLines(after) }];
  const opening = whole ? null : openingOf(hunks);
  const last = opening?.at(-1);
  if (!opening || !last) return { kind: 'text', before, after, hunks, partial: false };
  return {
    kind: 'text',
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

const textOf = (content: FileContent | null) => (content?.kind === 'text' ? content.text : '');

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

import type { Hunk } from '../../../shared/snapshots';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { MAX_SHOWN_BYTES } from '../diff/changes';
import { Weave, type Line } from '../lines/weave';
import { listHunksOfAll, readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import { MODE } from '../objects/trees';
import type { FileHistory, Span } from './history';

export const BOM = '\xef\xbb\xbf';
/** Files are read this many at a time, with one git for all their diffs. */
const BATCH = 50;

/** A text file's lines through all of its versions. */
export interface WovenFile {
  weave: Weave;
  /** Each version's lines, by its blob. A byte order mark is no part of them. */
  versions: Map<string | undefined, Line[]>;
  withBom: Set<string>;
}

export interface WeaveRequest {
  file: FileHistory;
  /** Versions that a restore makes out of one that the file has had. */
  derived?: { from: string; blob: string }[];
}

/** Gives null for a file that was ever binary, a link or too large to show. */
export async function* weaveFiles<Request extends WeaveRequest>(
  objects: Objects,
  steps: Span[],
  requests: Request[],
): AsyncGenerator<[Request, WovenFile | null]> {
  for (let start = 0; start < requests.length; start += BATCH) {
    const batch = requests.slice(start, start + BATCH);
    const blobs = [...new Set(batch.flatMap(pairsOf).flat())];
    const sizes = await objects.sizes(blobs);
    const large = new Set(blobs.filter((_, index) => (sizes[index] ?? 0) > MAX_SHOWN_BYTES));
    const fits = (request: Request) =>
      request.file.every(({ version }) => version?.mode !== MODE.link) &&
      !pairsOf(request)
        .flat()
        .some((blob) => large.has(blob));
    const hunksOf = await listHunksOfAll(objects, batch.filter(fits).flatMap(pairsOf));
    for (const request of batch)
      yield [request, fits(request) ? await weaveFile(objects, steps, request, hunksOf) : null];
  }
}

/** A file that comes back after it was deleted is compared with what it last was. */
function pairsOf({ file, derived = [] }: WeaveRequest): [string, string][] {
  const blobs = file.flatMap(({ version }) => version?.blob ?? []);
  const pairs = blobs.map((blob, index): [string, string] => [blobs[index - 1] ?? blob, blob]);
  return [...pairs, ...derived.map(({ from, blob }): [string, string] => [from, blob])];
}

async function weaveFile(
  objects: Objects,
  steps: Span[],
  { file, derived = [] }: WeaveRequest,
  hunksOf: (before: string, after: string) => Hunk[],
): Promise<WovenFile | null> {
  const withBom = new Set<string>();
  const read = async (blob: string | undefined) => {
    const texts = await readLines(objects, blob);
    if (texts[0]?.startsWith(BOM) && texts[0] !== BOM) {
      texts[0] = texts[0].slice(BOM.length);
      withBom.add(blob!);
    }
    return texts.some((text) => text.includes('\0')) ? null : texts;
  };
  let lastBlob = file[0]!.version?.blob;
  const oldest = await read(lastBlob);
  if (!oldest) return null;
  const weave = new Weave(oldest);
  const versions = new Map<string | undefined, Line[]>().set(undefined, []).set(lastBlob, weave.oldest);

  const add = async (from: string | undefined, blob: string | undefined, step: number) => {
    if (versions.has(blob)) return true;
    if (sliceIsOver()) await nextSlice();
    const texts = await read(blob);
    if (!texts) return false;
    const hunks = from ? hunksOf(from, blob!) : [{ oldStart: 0, oldLines: 0, newStart: 0, newLines: texts.length }];
    const restoring = (steps[step]?.by.kind ?? 'restore') === 'restore';
    versions.set(blob, weave.add(versions.get(from)!, texts, hunks, { step, restoring }));
    return true;
  };
  let lines = weave.oldest;
  for (const { step, version } of file.slice(1)) {
    if (!(await add(lastBlob, version?.blob, step))) return null;
    weave.record(step, lines, (lines = versions.get(version?.blob)!));
    lastBlob = version?.blob ?? lastBlob;
  }
  for (const { from, blob } of derived) if (!(await add(from, blob, steps.length))) return null;
  return { weave, versions, withBom };
}

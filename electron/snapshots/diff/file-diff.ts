import type { FileDiff } from '../../../shared/snapshots';
import { diffVersions, OPENING_LINES } from '../../base/text-diff';
import { listHunks } from '../objects/lines';
import { Damaged, type Objects } from '../objects/objects';
import { MAX_SHOWN_BYTES } from './changes';

/** The diff of two blobs, each read by its byte order mark or else as UTF-8. */
export async function readDiff(objects: Objects, blobs: (string | null)[], whole: boolean): Promise<FileDiff> {
  const [oldBlob, newBlob] = blobs;
  const sizes = await objects.sizes(blobs.filter((blob) => blob !== null));
  if (!sizes.every((bytes) => bytes !== undefined)) throw new Damaged();
  if (sizes.some((bytes) => bytes > MAX_SHOWN_BYTES)) return { kind: 'too-large', bytes: sizes };
  const [hunks, ...versions] = await Promise.all([
    oldBlob && newBlob ? listHunks(objects, oldBlob, newBlob, whole ? Infinity : OPENING_LINES + 1) : null,
    ...blobs.map(async (blob) => (blob ? objects.read('blob', blob) : null)),
  ]);
  return diffVersions(versions, hunks, whole);
}

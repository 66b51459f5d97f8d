import fs from 'node:fs';
import { ancestorsOf, withSlash, type BytePath } from '../../base/byte-paths';
import { writeAttributes } from './attributes';

/**
 * Most directories inherit their attributes, so a snapshot lists only those that differ from their parent's, with an
 * empty text for none. Undefined if nothing is listed for the directory or above it.
 */
export const inheritedAttributes = (listed: Map<BytePath, string>, dir: BytePath) =>
  ancestorsOf(withSlash(dir)).reduce<string | undefined>((found, each) => listed.get(each) ?? found, undefined);

/** Leaves what is undefined as it is, and the directory open to its owner. */
export function writeDirectoryMetadata(place: string | Buffer, bits: number | undefined, attributes?: string): void {
  if (bits === undefined && attributes === undefined) return;
  const { mode } = fs.statSync(place);
  const wanted = (bits ?? mode & 0o777) | 0o700;
  if (attributes === undefined) fs.chmodSync(place, wanted | (mode & 0o7000));
  else writeAttributes(place, attributes, wanted);
}

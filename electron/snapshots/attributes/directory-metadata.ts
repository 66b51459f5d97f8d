import { ancestorsOf, withSlash, type BytePath } from '../../base/byte-paths';
import { writeAttributes, type Owner } from './attributes';

/**
 * Most directories inherit their attributes, so a snapshot lists only those that differ from their parent's. The text
 * is empty for none.
 */
export const inheritedAttributes = (listed: Map<BytePath, string>, dir: BytePath) =>
  ancestorsOf(withSlash(dir)).reduce((found, each) => listed.get(each) ?? found, '');

/** Leaves the directory open to its owner. */
export const writeDirectoryMetadata = (place: string | Buffer, attributes: string, bits: number, usual: Owner) =>
  writeAttributes(place, attributes, bits | 0o700, usual);

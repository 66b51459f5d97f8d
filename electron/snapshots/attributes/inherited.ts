import { ancestorsOf, withSlash, type BytePath } from '../../base/byte-paths';

/**
 * Most directories inherit their attributes, so a snapshot lists only those that differ from their parent's. The text
 * is empty for none.
 */
export const inheritedAttributes = (listed: Map<BytePath, string>, dir: BytePath) =>
  ancestorsOf(withSlash(dir)).reduce((found, each) => listed.get(each) ?? found, '');

import type { OtherChange } from '../../../shared/snapshots';
import { toText, withSlash, type BytePath } from '../../base/byte-paths';
import { inheritedAttributes } from '../attributes/inherited';
import type { Objects } from '../objects/objects';
import { linkLabels, type Snapshot } from '../objects/snapshot';
import { diffTrees } from '../objects/trees';

/** The attributes and hard links that `to` has and `from` lacks, also at paths that are new or changed otherwise. */
export async function listGainedMetadata(objects: Objects, from: Snapshot, to: Snapshot): Promise<OtherChange[]> {
  if (from.lacksAttributes || to.lacksAttributes) return [];
  const files = (await diffTrees(objects, from.attributes, to.attributes)).filter(({ after }) => after);
  const directories = [...to.directoryAttributes].filter(
    ([dir, text]) => dir && text && text !== inheritedAttributes(from.directoryAttributes, dir),
  );
  const labelOf = linkLabels(from);
  const linked = to.links.filter((names) => new Set(names.map(labelOf)).size > 1).flat();
  const as = (kind: OtherChange['kind']) => (path: BytePath) => ({ path: toText(path), kind });
  return [
    ...[...files.map(({ path }) => path), ...directories.map(([dir]) => withSlash(dir))].map(as('attributes')),
    ...linked.map(as('hard-links')),
  ];
}

import type { BytePath } from '../../base/byte-paths';
import type { Edit } from '../../git';
import { mergeAttributes } from '../attributes/attributes';
import type { ObjectWriter } from '../objects/object-writer';
import { attributesFinder, withAttributes, type Snapshot } from '../objects/snapshot';
import { diffTrees, fileFinder, MODE } from '../objects/trees';
import type { FileStep, PlanContext, Reversal } from './plan';

/** Merges as git merges content, and keeps the newer value in a conflict. */
const merged = <T>(pre: T, post: T, now: T) => (now === post ? pre : now);

/** The steps that write the edits, with each file's permissions and extended attributes. Lists those in `result`. */
export async function planFiles(
  { objects, permissions }: PlanContext,
  writer: ObjectWriter,
  { pre, post, now }: Reversal,
  result: Snapshot,
  written: Edit[],
  isWanted: (path: BytePath) => boolean,
): Promise<FileStep[]> {
  const mergedBits = (path: BytePath) =>
    merged(pre.permissions.get(path), post.permissions.get(path), now.permissions.get(path));
  const edits = new Map(written.map((edit) => [edit.path, edit]));
  const findNow = fileFinder(objects, now.files);
  const findBefore = fileFinder(objects, pre.files);
  const withOtherBits = [...pre.permissions.keys(), ...post.permissions.keys()].filter(
    (path) => mergedBits(path) !== now.permissions.get(path),
  );
  const withOtherAttributes = (await diffTrees(objects, pre.attributes, post.attributes)).map(({ path }) => path);
  const findAfter = fileFinder(objects, post.files);
  for (const path of new Set([...withOtherBits, ...withOtherAttributes])) {
    if (edits.has(path) || !isWanted(path)) continue;
    const version = (await findBefore(path)) && (await findAfter(path)) && (await findNow(path));
    if (version) edits.set(path, { path, before: version, after: version });
  }

  const finders = [pre, post, now].map((snapshot) => attributesFinder(objects, snapshot));
  const read = async (blob?: string) => (blob ? String(await objects.read('blob', blob)) : null);
  const mergedAttributes = async (first?: string, last?: string, present?: string) => {
    if (present === last || first === last) return merged(first, last, present);
    const content = mergeAttributes(await read(first), await read(last), await read(present));
    return content ? writer.add('blob', Buffer.from(content)) : undefined;
  };
  result.permissions = new Map(now.permissions);
  const steps: FileStep[] = [];
  for (const { path, before, after } of edits.values()) {
    const [first, last, present] = await Promise.all(finders.map((find) => find(path)));
    const step = {
      path,
      before: before && {
        ...before,
        bits: permissions.bits(before.mode, now.permissions.get(path)),
        attributes: present,
      },
      after: after && {
        ...after,
        bits: permissions.bits(after.mode, before ? mergedBits(path) : pre.permissions.get(path)),
        attributes:
          after.mode === MODE.link ? undefined : before ? await mergedAttributes(first, last, present) : first,
      },
    };
    if (JSON.stringify(step.before) === JSON.stringify(step.after)) continue;
    steps.push(step);
    const listed = step.after ? permissions.unusual(step.after.mode, step.after.bits) : undefined;
    if (listed === undefined) result.permissions.delete(path);
    else result.permissions.set(path, listed);
  }
  const changed = steps.filter(({ before, after }) => before?.attributes !== after?.attributes);
  const attributes = new Map(changed.map(({ path, after }) => [path, after?.attributes]));
  result.attributes = await withAttributes(objects, writer, now, attributes);
  return steps;
}

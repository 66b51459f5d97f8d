import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import {
  childOf,
  concatBytes,
  onDisk,
  parentOf,
  statOf,
  TEMPORARY,
  toBytes,
  type BytePath,
} from '../../base/byte-paths';
import { relinkedPaths } from '../diff/other-changes';
import type { Objects } from '../objects/objects';
import { asLinks, attributesFinder, linkLabels, type Snapshot } from '../objects/snapshot';
import { fileFinder, MODE } from '../objects/trees';
import type { FileState, FileStep, PlanContext, Reversal } from './plan';

/** The hard links of `result`: those of now, with the span's own taken back, between names that come to be equal. */
export async function mergeLinks(
  objects: Objects,
  { pre, post, now }: Reversal,
  result: Snapshot,
  isWanted: (path: BytePath) => boolean,
): Promise<BytePath[][]> {
  const [before, after, present] = [linkLabels(pre), linkLabels(post), linkLabels(now)];
  const findBefore = fileFinder(objects, pre.files);
  const labels = new Map<BytePath, string>([...now.links, ...pre.links].flat().map((path) => [path, present(path)]));
  for (const names of post.links.filter((some) => some.some(isWanted))) {
    const older = [];
    for (const path of names) if (await findBefore(path)) older.push(path);
    if (new Set(older.map(before)).size < 2) continue;
    for (const path of older) labels.set(path, `${present(path)}\0${before(path)}`);
  }
  const joined = new Map<string | undefined, string>();
  for (const names of pre.links.filter((some) => some.some(isWanted) && new Set(some.map(after)).size > 1))
    for (const path of names) joined.set(labels.get(path), `\0${names[0]}`);

  const [findFile, findAttributes] = [fileFinder(objects, result.files), attributesFinder(objects, result)];
  const labelled: [BytePath, string][] = [];
  for (const [path, label] of labels) {
    const version = await findFile(path);
    if (!version) continue;
    const state = [version.blob, version.mode, result.permissions.get(path), await findAttributes(path)];
    labelled.push([path, JSON.stringify([joined.get(label) ?? label, state])]);
  }
  return asLinks(labelled);
}

/** The steps that lead from `safety` to `result`, with its hard links. A file is written anew to part or join it. */
export async function withLinks(
  { objects, permissions }: PlanContext,
  [safety, result]: [Snapshot, Snapshot],
  written: FileStep[],
): Promise<FileStep[]> {
  const steps = new Map(written.map((step) => [step.path, step]));
  const [findFile, findAttributes] = [fileFinder(objects, result.files), attributesFinder(objects, result)];
  for (const path of await relinkedPaths(objects, safety, result)) {
    const version = (await findFile(path))!;
    const bits = permissions.bits(version.mode, result.permissions.get(path));
    const state: FileState = { ...version, bits, attributes: await findAttributes(path) };
    if (!steps.has(path)) steps.set(path, { path, before: state, after: state });
  }
  for (const names of result.links) {
    const linkTo = names.find((path) => !steps.has(path)) ?? names[0];
    for (const path of names.filter((name) => name !== linkTo && steps.has(name)))
      steps.set(path, { ...steps.get(path)!, linkTo });
  }
  return [...steps.values()];
}

/** Puts a hard link in the place of an equal file. That stays a copy where the system makes no link. */
export function linkOver(root: string, original: BytePath, copy: BytePath): void {
  const spare = childOf(parentOf(copy), concatBytes(TEMPORARY, toBytes(randomUUID())));
  try {
    fs.linkSync(onDisk(root, original), onDisk(root, spare));
  } catch {
    return;
  }
  fs.renameSync(onDisk(root, spare), onDisk(root, copy));
  // A rename between two names of one file leaves both.
  fs.rmSync(onDisk(root, spare), { force: true });
}

/** The paths that the steps part from hard links which they leave as they are. */
export function losingLinks(root: string, steps: FileStep[]): BytePath[] {
  const files = new Map<string, { names: number; paths: BytePath[] }>();
  for (const { path, before, after } of steps) {
    const stats = before && after && after.mode !== MODE.link && statOf(onDisk(root, path));
    if (!stats || !stats.isFile() || stats.nlink < 2) continue;
    const key = `${stats.dev} ${stats.ino}`;
    (files.get(key) ?? files.set(key, { names: stats.nlink, paths: [] }).get(key)!).paths.push(path);
  }
  return [...files.values()].flatMap(({ names, paths }) => (paths.length < names ? paths : []));
}

/** The deleted files that come back as copies, since their other names have changed or gone. */
export function returningApart({ links }: Snapshot, result: Snapshot, steps: FileStep[]): BytePath[] {
  const [were, are] = [new Set(links.flat()), new Set(result.links.flat())];
  return steps.flatMap(({ path, before }) => (!before && were.has(path) && !are.has(path) ? path : []));
}

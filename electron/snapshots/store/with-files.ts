import { ancestorsOf, toBytes } from '../../base/byte-paths';
import type { Edit } from '../../git';
import { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { readSnapshot, writeSnapshot } from '../objects/snapshot';
import { editTree, fileFinder } from '../objects/trees';

export interface NewFile {
  mode: string;
  content: Buffer;
}

export async function withFiles(objects: Objects, id: string, files: Map<string, NewFile | null>): Promise<string> {
  const [snapshot, writer] = [await readSnapshot(objects, id), new ObjectWriter(objects)];
  const findFile = fileFinder(objects, snapshot.files);
  // A file may stand where a folder is needed, and the other way round, so what is in the way goes first.
  const [inTheWay, replaced, written]: [Edit[], Edit[], Edit[]] = [[], [], []];
  for (const [name, file] of files) {
    const removal = { path: toBytes(name), before: null, after: null };
    for (const path of ancestorsOf(removal.path)) if (await findFile(path)) inTheWay.push({ ...removal, path });
    replaced.push(removal);
    if (file) written.push({ ...removal, after: { mode: file.mode, blob: await writer.add('blob', file.content) } });
  }
  let tree = snapshot.files;
  for (const edits of [inTheWay, replaced, written]) {
    tree = await editTree(objects, writer, tree, edits);
    await writer.flush();
  }
  return writeSnapshot(writer, { ...snapshot, files: tree });
}

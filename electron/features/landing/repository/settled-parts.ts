import type { BytePath } from '../../../base/byte-paths';
import { linesOf, textHunks } from '../../../base/text-hunks';
import type { UserGit } from '../../../git';
import { MODE } from '../../../snapshots';
import { editTree, listTree, type Files, type Merged } from './trees';

/** `marked`, with each conflict as `settled` has it. Their other differences stay out. Null if it has no markers. */
function withConflictsFrom(marked: string, settled: string, [ours, theirs]: Merged['labels']): string | null {
  const [lines, others] = [linesOf(marked), linesOf(settled)];
  const placesOf = (label: string) => lines.flatMap((line, at) => (line.includes(label) ? at : []));
  const [starts, ends] = [placesOf(ours), placesOf(theirs)];
  if (starts.length === 0) return null;
  for (const { oldStart, oldLines, newStart, newLines } of textHunks(marked, settled).toReversed()) {
    if (starts.some((start, at) => oldStart <= ends[at]! && start < oldStart + oldLines))
      lines.splice(oldStart, oldLines, others.slice(newStart, newStart + newLines).join(''));
  }
  return lines.join('');
}

/** A merge's tree, with its conflicts settled as they are in the tree `settled`, and with nothing else of that. */
export async function settleAsIn(git: UserGit, { tree, conflicts, labels }: Merged, settled: string): Promise<string> {
  if (conflicts.length === 0) return tree;
  const [ours, theirs] = await Promise.all([listTree(git, tree), listTree(git, settled)]);
  const versionOf = async (file: BytePath) => {
    const [marked, whole = null] = [ours.get(file), theirs.get(file)];
    if (!marked?.mode.startsWith('100') || !whole?.mode.startsWith('100')) return whole;
    const read = async (blob: string) => (await git.readBlob(blob)).toString('latin1');
    const text = withConflictsFrom(await read(marked.blob), await read(whole.blob), labels);
    return text === null ? whole : { ...marked, blob: await git.writeBlob(Buffer.from(text, 'latin1')) };
  };
  const files: Files = new Map();
  for (const file of conflicts) files.set(file, await versionOf(file));
  return editTree(git, tree, files);
}

/** A merge's conflicting files, with one line that no edit fits in the place of each conflict, or of a file with no markers. */
export async function withGaps(git: UserGit, { tree, conflicts, labels: [ours, theirs] }: Merged): Promise<Files> {
  const files: Files = new Map();
  if (conflicts.length === 0) return files;
  const all = await listTree(git, tree);
  const [conflict, gap] = [new RegExp(`^<+ ${ours}[^]*?^>+ ${theirs}[^\\n]*`, 'gm'), `conflict ${ours}`];
  for (const file of conflicts) {
    const marked = all.get(file);
    const isFile = marked?.mode.startsWith('100');
    const text = marked && isFile ? (await git.readBlob(marked.blob)).toString('latin1') : '';
    const blob = await git.writeBlob(Buffer.from(text.includes(ours) ? text.replace(conflict, gap) : gap, 'latin1'));
    files.set(file, { blob, mode: marked && isFile ? marked.mode : MODE.file });
  }
  return files;
}

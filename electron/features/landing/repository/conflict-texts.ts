// An update's conflicts as the conflict view shows them, and the merge that the user's answers make of them.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Conflict, ConflictedFile, Resolutions } from '../../../../shared/snapshots';
import { toText, type BytePath } from '../../../base/byte-paths';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import type { UserGit } from '../../../git';
import { conflictNames, editTree, pathOfStage, type Files, type Merged, type Version } from './trees';

const MAX_TEXT_BYTES = 1 << 20;
/** Longer than any that a file would hold. */
const MARKER_SIZE = 97;
const CONFLICT = new RegExp(
  `(?<![^\\n])<{${MARKER_SIZE}} [^\\n]*\\n([^]*?)={${MARKER_SIZE}}\\r?\\n([^]*?)>{${MARKER_SIZE}} [^\\n]*\\n`,
);
/** `git merge-file` exits with the number of conflicts. */
const ANY_COUNT = Array.from({ length: 128 }, (_, code) => code);

interface FileConflict {
  id: string;
  file: BytePath;
  sides: Record<'current' | 'restored', Version>;
  /** Null for a file that can only take a side. */
  parts: ConflictedFile['parts'] | null;
}

/** Null where a file meets a folder, or renames of folders clash, which no choice within a file settles. */
async function readFiles(git: UserGit, merged: Merged): Promise<FileConflict[] | null> {
  const names = conflictNames(merged);
  if (merged.stages.length === 0 || merged.conflicts.some((file) => !names.includes(toText(file)))) return null;
  const files: FileConflict[] = [];
  for (const file of merged.conflicts) {
    const records = merged.stages.filter((record) => pathOfStage(record) === file);
    const [base, current, restored] = ['1', '2', '3'].map((stage): Version => {
      const [mode = '', blob] = records.find((record) => record.split(/[ \t]/)[2] === stage)?.split(' ') ?? [];
      return blob ? { mode, blob } : null;
    }) as [Version, Version, Version];
    // The id stands for the content, so that an answer applies only to what it was given for.
    const id = createHash('sha1').update(records.join('\0')).digest('hex');
    files.push({ id, file, sides: { current, restored }, parts: await partsOf(git, id, [current, base, restored]) });
  }
  return files;
}

async function partsOf(git: UserGit, id: string, versions: [ours: Version, base: Version, theirs: Version]) {
  if (![versions[0], versions[2]].every((version) => version?.mode.startsWith('100'))) return null;
  const contents = await Promise.all(
    versions.map(async (version) => (version ? git.readBlob(version.blob) : Buffer.of())),
  );
  if (!contents.every((bytes) => bytes.length <= MAX_TEXT_BYTES && isUtf8(bytes) && !bytes.includes(0))) return null;
  const { output } = await inTemporaryFolder(async (folder) => {
    const files = contents.map((_, index) => path.join(folder, String(index)));
    await Promise.all(files.map((file, index) => writeFile(file, contents[index]!)));
    const args = ['-c', 'merge.conflictStyle=merge', 'merge-file', '--stdout', `--marker-size=${MARKER_SIZE}`];
    return git.run([...args, ...files], { expect: ANY_COUNT });
  });
  const pieces = output
    .toString()
    .split(CONFLICT)
    .map((text) => (text ? [{ text, by: null }] : []));
  const parts: ConflictedFile['parts'] = [...pieces[0]!];
  for (let at = 1; at < pieces.length; at += 3)
    parts.push({ conflict: `${id}-${at}`, current: pieces[at]!, restored: pieces[at + 1]! }, ...pieces[at + 2]!);
  return pieces.length > 1 ? parts : null;
}

const joined = (pieces: { text: string }[]) => pieces.map(({ text }) => text).join('');

export async function readConflicts(git: UserGit, merged: Merged) {
  const files = await readFiles(git, merged);
  if (!files) return undefined;
  const [conflicts, texts]: [Conflict[], ConflictedFile[]] = [[], []];
  for (const { id, file, sides, parts } of files) {
    const place = { path: toText(file), by: [] };
    if (!parts) conflicts.push({ ...place, id, kind: 'file', ...sides });
    else texts.push({ id, path: place.path, parts });
    let line = 1;
    for (const part of parts ?? []) {
      if ('conflict' in part) {
        const [current, restored] = [joined(part.current), joined(part.restored)];
        conflicts.push({ ...place, id: part.conflict, kind: 'lines', line, above: '', current, restored, below: '' });
      }
      line += ('conflict' in part ? joined(part.current) : part.text).split('\n').length - 1;
    }
  }
  return { conflicts, texts };
}

/** Undefined unless `resolutions` settle every conflict. */
export async function resolveConflicts(
  git: UserGit,
  merged: Merged,
  resolutions: Resolutions,
): Promise<Merged | undefined> {
  const conflicts = await readFiles(git, merged);
  if (!conflicts) return undefined;
  const files: Files = new Map();
  for (const { id, file, sides, parts } of conflicts) {
    const whole = resolutions[id];
    if (typeof whole === 'string') {
      files.set(file, sides[whole]);
      continue;
    }
    const pieces = parts?.map((part) => {
      if (!('conflict' in part)) return part.text;
      const answer = resolutions[part.conflict];
      return typeof answer === 'string' ? joined(part[answer]) : answer?.text;
    });
    if (!pieces || (!whole && pieces.includes(undefined))) return undefined;
    const mode =
      (await git.text(['ls-tree', '--format=%(objectmode)', merged.tree, '--', `:(literal)${toText(file)}`])) ||
      sides.current!.mode;
    files.set(file, { mode, blob: await git.writeBlob(Buffer.from(whole?.text ?? pieces.join(''))) });
  }
  return { ...merged, tree: await editTree(git, merged.tree, files), conflicts: [], stages: [] };
}

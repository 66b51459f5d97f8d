import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { FileVersion } from '../../shared/snapshots';
import { onDisk, sliceBytes, statOf, toText, type BytePath } from '../base/byte-paths';
import { inTemporaryFolder } from '../base/temporary-folder';
import type { Edit, UserGit } from '../git';
import { MODE, type RepositoryId, type Store } from '../snapshots';
import { contentOf } from './files-on-disk';
import { writeOut } from './write-out';

/** Past these, a change counts as not held, which loses nothing. */
const MOST_COMMITS = 5000;
const MOST_MERGES = 20;

/** Changes between raw files in the store. */
export interface StoredEdits {
  store: Store;
  edits: Edit[];
  /** The `.gitattributes` files that they were made under. */
  attributes: Map<BytePath, FileVersion>;
}

/** Where to look in a repository: all files of `trees`, and the versions that the commits of `revisions` made. */
export interface SearchScope {
  trees: string[];
  revisions: string[];
}

export const attributesIn = (files: Map<BytePath, FileVersion>) =>
  new Map([...files].filter(([file]) => /(^|\/)\.gitattributes$/.test(file)));

/** The edits that the files in `folder` lack. */
export async function notInFolder(git: UserGit, { store, edits }: StoredEdits, folder: string): Promise<Edit[]> {
  const lacking = [];
  for (const edit of edits) {
    const { before, after } = edit;
    const place = onDisk(folder, edit.path);
    const stats = statOf(place);
    const isThere = !!stats && (stats.isFile() || stats.isSymbolicLink());
    const holds = async () => {
      if (!after || !isThere) return !after && !isThere;
      const texts = [before && (await store.bytes(before.blob)), await store.bytes(after.blob)];
      const [from, to] = texts.map((bytes) => bytes?.toString('latin1'));
      const found = await contentOf(place);
      // A checkout may have given the file other line ends.
      const plain = (text = '') =>
        from?.replaceAll('\r', '') === to?.replaceAll('\r', '') ? text : text.replaceAll('\r\n', '\n');
      return hasChange(git, plain(from), plain(to), plain(found));
    };
    if (!(await holds())) lacking.push(edit);
  }
  return lacking;
}

/** The edits that no holder has: as they are, as `git add` would convert them, or merged with other changes. */
export async function notInRepository(
  git: UserGit,
  work: StoredEdits,
  { trees, revisions }: SearchScope,
): Promise<Edit[]> {
  const versions = new Versions();
  const trustsModes = (await git.text(['config', '--type=bool', '--default=true', 'core.fileMode'])) === 'true';
  const stored = work.edits.flatMap(({ before, after }) => [before, after].flatMap((one) => one?.blob ?? []));
  const anyId = await git.text(['hash-object', '--stdin'], { input: '' });
  const idOf = await work.store.repositoryIds(anyId, stored);
  const lacks = ({ path: file, before, after }: Edit, blob = after ? idOf(after.blob) : undefined) => {
    const needsMode = trustsModes && before && after && before.mode !== after.mode;
    return !versions.of(file).some((one) => one?.blob === blob && (!needsMode || one?.mode === after.mode));
  };

  let { edits } = work;
  for (const tree of new Set(trees)) {
    if (edits.length === 0) return [];
    await versions.addTree(git, tree, edits);
    edits = edits.filter((edit) => lacks(edit));
  }
  if (edits.length > 0) await versions.addHistory(git, revisions);
  edits = edits.filter((edit) => lacks(edit));
  const isDoubtful = ({ path: file, before, after }: Edit) =>
    after &&
    after.mode !== MODE.link &&
    versions
      .of(file)
      .some((one) => one && (!before || one.blob !== idOf(before.blob) || one.blob === idOf(after.blob)));
  const doubtful = edits.filter(isDoubtful);
  if (doubtful.length === 0) return edits;

  const held = await inTemporaryFolder(async (folder) => {
    // What is converted here may be secret, and is no business of the user's repository.
    await mkdir(path.join(folder, 'objects'));
    const apart = git.with({
      GIT_OBJECT_DIRECTORY: path.join(folder, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted(await git.pathOf('objects')),
    });
    const convert = (side: 'before' | 'after', some: Edit[]) =>
      converted(
        apart,
        work,
        idOf,
        path.join(folder, side),
        some.flatMap((edit) => (edit[side] ? [[edit.path, edit[side]]] : [])),
      );
    const afters = await convert('after', doubtful);
    const unequal = doubtful.filter((edit) => lacks(edit, afters.get(edit.path)));
    const befores = await convert('before', unequal);
    const read = async (blob?: string) => (blob ? (await apart.readBlob(blob)).toString('latin1') : '');
    const found = new Set(doubtful);
    for (const edit of unequal) {
      const [before, after] = [befores.get(edit.path), afters.get(edit.path)];
      const blobs = new Set(versions.of(edit.path).flatMap((one) => (one && one.blob !== before ? one.blob : [])));
      const candidates = before === after || blobs.size === 0 ? [] : [...blobs].slice(0, MOST_MERGES);
      const [from, to] = candidates.length > 0 ? await Promise.all([read(before), read(after)]) : ['', ''];
      found.delete(edit);
      for (const blob of candidates) {
        if (!found.has(edit) && (await hasChange(git, from, to, await read(blob)))) found.add(edit);
      }
    }
    return found;
  });
  return edits.filter((edit) => !held.has(edit));
}

/** A path as git reads it where a line or a colon would otherwise end it. */
const quoted = (file: string) => `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** The blobs that `git add` would make of raw files, by the session's own attributes and the user's filters. */
export async function converted(
  git: UserGit,
  work: Omit<StoredEdits, 'edits'>,
  idOf: RepositoryId,
  folder: string,
  files: [BytePath, FileVersion][],
) {
  const blobs = new Map<BytePath, string>();
  const plain = files.filter(([, { mode }]) => mode !== MODE.link);
  if (plain.length === 0) return blobs;
  await writeOut(work.store, folder, new Map([...plain, ...work.attributes]));
  const there = git
    .at(folder)
    .with({ GIT_DIR: await git.text(['rev-parse', '--absolute-git-dir']), GIT_WORK_TREE: folder });
  const hash = (where: UserGit, ...args: string[]) =>
    where.lines(['hash-object', '-w', ...args], {
      input: Buffer.from(plain.map(([file]) => `${quoted(file)}\n`).join(''), 'latin1'),
    });
  const ids = await hash(there, '--stdin-paths').catch(() => null);
  for (const [index, [file, raw]] of plain.entries()) blobs.set(file, ids?.[index] ?? idOf(raw.blob));

  // A filter that is a script in the repository runs only in a checkout.
  const filters = await there.attributeOf(
    plain.map(([file]) => file),
    'filter',
  );
  for (const [index, [file, raw]] of plain.entries()) {
    if (ids && (blobs.get(file) !== idOf(raw.blob) || filters[index] === 'unspecified')) continue;
    blobs.set(file, await git.writeBlob(await work.store.bytes(raw.blob), toText(file)));
  }
  return blobs;
}

/** Whether `found` has the change from `before` to `after`, whatever else it has. */
async function hasChange(git: UserGit, before: string, after: string, found: string): Promise<boolean> {
  if (found === after) return true;
  if (found === before || before === after || [before, after, found].some((text) => text.includes('\0'))) return false;
  // A merge cannot tell this where more lines were added right beside the new ones.
  if (keepsLines(before, after) && keepsLines(after, found)) return true;
  return inTemporaryFolder(async (folder) => {
    const files = Object.entries({ found, before, after });
    for (const [name, text] of files) await writeFile(path.join(folder, name), text, 'latin1');
    const merge = git.at(folder).run(['merge-file', '--stdout', ...files.map(([name]) => name)]);
    return (await merge.catch(() => null))?.output.toString('latin1') === found;
  });
}

/** Whether `newer` has every line of `older`, in order. */
function keepsLines(older: string, newer: string) {
  const wanted = older ? older.replace(/\n$/, '').split('\n') : [];
  return newer.split('\n').reduce((next, line) => next + Number(line === wanted[next]), 0) === wanted.length;
}

/** The versions that each file has had, where null is its absence. */
class Versions {
  readonly #byPath = new Map<BytePath, (FileVersion | null)[]>();
  readonly #renames = new Map<BytePath, BytePath[]>();

  /** Under its later names too. */
  of(file: BytePath): (FileVersion | null)[] {
    const names = new Set([file]);
    for (const name of names) for (const next of this.#renames.get(name) ?? []) names.add(next);
    return [...names].flatMap((name) => this.#byPath.get(name) ?? []);
  }

  async addTree(git: UserGit, tree: string, edits: Edit[]): Promise<void> {
    const files = await filesOf(git, tree);
    for (const { path: file } of edits) this.#add(file, files.get(file) ?? null);
  }

  /** Oldest first, since the commit that brought a change in is the likeliest to have it whole. */
  async addHistory(git: UserGit, revisions: string[]): Promise<void> {
    const list = ['rev-list', '--ignore-missing', '--reverse', `--max-count=${MOST_COMMITS}`, ...revisions, '--'];
    const diff = ['diff-tree', '--stdin', '--no-commit-id', '-r', '-z', '-m', '-M', '--root'];
    const fields = await git.fields(diff, { input: (await git.run(list)).output });
    for (let next = 0; next < fields.length;) {
      const [, mode = '', , blob = '', status = ''] = fields[next++]!.split(' ');
      const old = status.startsWith('R') ? fields[next++]! : null;
      const file = fields[next++]!;
      if (old !== null) this.#renames.set(old, [...(this.#renames.get(old) ?? []), file]);
      if (old !== null) this.#add(old, null);
      if (mode !== MODE.submodule) this.#add(file, status === 'D' ? null : { mode, blob });
    }
  }

  #add(file: BytePath, version: FileVersion | null) {
    if (!this.#byPath.get(file)?.push(version)) this.#byPath.set(file, [version]);
  }
}

export async function filesOf(git: UserGit, tree: string): Promise<Map<BytePath, FileVersion>> {
  const files = new Map<BytePath, FileVersion>();
  for (const record of await git.fields(['ls-tree', '-r', '-z', '--full-tree', tree])) {
    const tab = record.indexOf('\t');
    const [mode = '', type, blob = ''] = record.slice(0, tab).split(' ');
    if (type === 'blob') files.set(sliceBytes(record, tab + 1), { mode, blob });
  }
  return files;
}

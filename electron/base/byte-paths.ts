import fs, { type Dirent, type Stats } from 'node:fs';
import { posix, sep, toNamespacedPath } from 'node:path';
import { inSentence, listSome } from '../../shared/words';

declare const bytes: unique symbol;

/**
 * A path inside a folder, with `/` between names and one character a byte, so that names that are not UTF-8 survive.
 * A single name, a ref and a field of git's `-z` output have this type too. Text becomes one through `toBytes`, and must
 * come back through `toText` before it goes to the user or to a command line.
 */
export type BytePath = string & { readonly [bytes]: true };

/** Admits bytes, or a constant such as '.git', which is ASCII and so the same as text and as bytes. Refuses other text. */
type BytesOrConstant<T extends string> = T &
  (T extends BytePath ? unknown : Record<never, never> extends Record<T, 1> ? never : unknown);

/** The path of the folder itself. */
export const ROOT = '' as BytePath;

/** Starts the name of whatever Turnwise briefly puts in a folder. No snapshot holds such a name. */
export const TEMPORARY = '.turnwise-tmp-' as BytePath;

const NOT_ASCII = /[^\0-\x7f]/;

export const toBytes = (text: string) =>
  (NOT_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text) as BytePath;
export const toText = (path: BytePath): string =>
  NOT_ASCII.test(path) ? Buffer.from(path, 'latin1').toString() : path;

export const decodeBytes = (buffer: Buffer, start?: number, end?: number) =>
  buffer.toString('latin1', start, end) as BytePath;
export const sliceBytes = (path: BytePath, start: number, end?: number) => path.slice(start, end) as BytePath;
export const splitBytes = (path: BytePath, separator: string, limit?: number) =>
  path.split(separator, limit) as BytePath[];
export const concatBytes = <T extends string>(start: BytePath, end: BytesOrConstant<T>) => (start + end) as BytePath;

export const childOf = <T extends string>(dir: BytePath, name: BytesOrConstant<T>) =>
  (dir ? `${dir}/${name}` : name) as BytePath;
export const parentOf = (path: BytePath) => sliceBytes(path, 0, Math.max(0, path.lastIndexOf('/')));
export const baseName = (path: BytePath) => posix.basename(path) as BytePath;

/** The rest of a path that lies in `dir`. */
export const relativeTo = (dir: BytePath, path: BytePath) => (dir ? sliceBytes(path, dir.length + 1) : path);

/** Where files and directories are listed together, a directory's path ends in a slash. */
export const withSlash = (dir: BytePath) => `${dir}/` as BytePath;
export const withoutSlash = (path: BytePath) => (path.endsWith('/') ? sliceBytes(path, 0, -1) : path);

/** The directories above a path, outermost first, without the folder itself. */
export function ancestorsOf(path: BytePath): BytePath[] {
  const ancestors = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1))
    ancestors.push(sliceBytes(path, 0, end));
  return ancestors;
}

export function onDisk(root: string, path: BytePath): string | Buffer {
  // Windows names are always Unicode, and only string paths get the prefix that lifts its length limit.
  if (sep === '\\') return toNamespacedPath(`${root}\\${toText(path)}`);
  return NOT_ASCII.test(path) ? Buffer.from(`${toBytes(root)}/${path}`, 'latin1') : `${root}/${path}`;
}

export const readNames = (root: string, dir: BytePath) =>
  fs.promises.readdir(onDisk(root, dir), 'latin1') as Promise<BytePath[]>;
export const readNamesSync = (root: string, dir: BytePath) => fs.readdirSync(onDisk(root, dir), 'latin1') as BytePath[];

const WITH_TYPES = { encoding: 'latin1', withFileTypes: true } as const;

/** Like `readNames`, with the type of each file. */
export const readEntries = (root: string, dir: BytePath) =>
  fs.promises.readdir(onDisk(root, dir), WITH_TYPES) as Promise<Dirent<BytePath>[]>;
export const readEntriesSync = (root: string, dir: BytePath) =>
  fs.readdirSync(onDisk(root, dir), WITH_TYPES) as Dirent<BytePath>[];

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;
export const isAbsence = (error: unknown) => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

/** A link on the way to a path could lead out of the folder. */
export const hasRealParents = (root: string, path: BytePath) =>
  ancestorsOf(path).every((dir) => statOf(onDisk(root, dir))?.isDirectory());

/** Of what a path leads to. Undefined for a broken link or a loop. */
export function targetStatOf(file: string | Buffer): Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function statOf(file: string | Buffer): Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** What is left of a path where the file system ignores case and Unicode form. */
export const fold = (path: BytePath) => toText(path).normalize().toLowerCase();

/** Whether a path leads somewhere only because the file system ignores its spelling. */
export function isAlias(root: string, path: BytePath): boolean {
  const dirs = [ROOT, ...ancestorsOf(path)];
  const isListed = (name: BytePath, depth: number) => readNamesSync(root, dirs[depth]!).includes(name);
  return statOf(onDisk(root, path)) !== undefined && !splitBytes(path, '/').every(isListed);
}

/** Tells whether a path leads to one of `paths`: by its name, or by another spelling that the disk takes for it. */
export function leadsToOneOf(root: string, paths: BytePath[]): (path: BytePath) => boolean {
  const [exact, folded] = [new Set(paths), new Set(paths.map(fold))];
  return (path) => exact.has(path) || (folded.has(fold(path)) && isAlias(root, path));
}

export const listPaths = (paths: BytePath[]) => inSentence(listSome(paths.map(toText), 3));

import type { Stats } from 'node:fs';
import { toNamespacedPath, sep } from 'node:path';
import { inSentence, listSome } from '../../shared/words';
import { fs } from './disk';

/**
 * A path inside a folder, with `/` between names and one character a byte, so that names that are not UTF-8 survive.
 * The folder itself is ''.
 */
export type BytePath = string;

/** Starts the name of whatever Turnwise briefly puts in a folder. No snapshot holds such a name. */
export const TEMPORARY = '.turnwise-tmp-';

const NOT_ASCII = /[^\0-\x7f]/;

export const toBytes = (text: string): BytePath => (NOT_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text);
export const toText = (path: BytePath) => (NOT_ASCII.test(path) ? Buffer.from(path, 'latin1').toString() : path);

export const childOf = (dir: BytePath, name: BytePath): BytePath => (dir ? `${dir}/${name}` : name);

/** The directories above a path, outermost first, without the folder itself. */
export function ancestorsOf(path: BytePath): BytePath[] {
  const ancestors = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) ancestors.push(path.slice(0, end));
  return ancestors;
}

export function onDisk(root: string, path: BytePath): string | Buffer {
  // Windows names are always Unicode, and only string paths get the prefix that lifts its length limit.
  if (sep === '\\') return toNamespacedPath(`${root}\\${toText(path)}`);
  return NOT_ASCII.test(path) ? Buffer.from(`${toBytes(root)}/${path}`, 'latin1') : `${root}/${path}`;
}

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;
export const isAbsence = (error: unknown) => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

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
  const dirs = ['', ...ancestorsOf(path)];
  const isListed = (name: BytePath, depth: number) =>
    fs.readdirSync(onDisk(root, dirs[depth]!), 'latin1').includes(name);
  return statOf(onDisk(root, path)) !== undefined && !path.split('/').every(isListed);
}

/** Tells whether a path leads to one of `paths`: by its name, or by another spelling that the disk takes for it. */
export function leadsToOneOf(root: string, paths: BytePath[]): (path: BytePath) => boolean {
  const [exact, folded] = [new Set(paths), new Set(paths.map(fold))];
  return (path) => exact.has(path) || (folded.has(fold(path)) && isAlias(root, path));
}

export const listPaths = (paths: BytePath[]) => inSentence(listSome(paths.map(toText), 3));

// A marker says that a tool can fill a folder again. It does not vouch for what somebody wrote there afterwards.
import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import path from 'node:path';
import {
  ancestorsOf,
  baseName,
  childOf,
  onDisk,
  parentOf,
  readEntriesSync,
  ROOT,
  statOf,
  targetStatOf,
  withoutSlash,
  type BytePath,
} from '../../base/byte-paths';
import { isWithin, TICK_MS } from '../../base/file-times';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { contentOf } from './git-files';

/** What a package manager writes into its folder as it finishes. */
const RECORDS = [
  '.package-lock.json',
  '.modules.yaml',
  '.yarn-integrity',
  '.yarn-state.yml',
  'composer/installed.json',
  'modules.txt',
  'Manifest.lock',
  'conda-meta/history',
  'pyvenv.cfg',
] as const;
const INSTALL_FOLDER = /(node_modules|env\d*|vendor|Pods|conda)$/;
/** What managers write after their record. No file of a package is among it. */
const BOOKKEEPING =
  /\/(node_modules\/(\.bin\/[^/]+|\.(yarn|pnpm)-[^/]+|\.pnpm\/lock\.yaml)|vendor\/(autoload\w*\.php|(bin|composer)\/[^/]+)|(bin|Scripts)\/((de)?activate|python|pydoc)[^/]*|_virtualenv\.(py|pth)|\.gitignore|\.lock|CACHEDIR\.TAG|Pods\/(Pods\.xcodeproj|Target Support Files)\/.+)$/i;
/** How long that may follow the record, and a cache's first files its tag. */
const AFTER_RECORD_MS = 2000;
/** How long one package may take to unpack. A later install renews the record, and must not hide an edit. */
const UNPACKING_MS = 60_000;

const TOOL_STATE =
  /(^|\/)(__pycache__\/[^/]+\.pyc|\.git|\.DS_Store|\.eslintcache|[^/]+\.tsbuildinfo|node_modules\/.+\/node_modules\/\.bin)$/;
/** Where a tool keeps state among the packages, under its own name. The managers' folders hold the packages themselves. */
const STATE_FOLDER = /(?:^|\/)node_modules\/(?:\.cache\/\.?|\.(?!(?:pnpm|deno|bun|store|bin|cache)$))([^/]+)$/;
const PACKAGE = /(^|\/)node_modules\/(@[^/]+\/)?[^/@.][^/]*$/;
/** A cache has no record, since its tool never finishes. These are what Cargo, pytest, mypy and Ruff keep in theirs. */
const CACHE_ENTRY =
  /\/(\.fingerprint|deps|incremental|build|doc|v\/cache|\d+(\.\d+)+|\.rust\w+\.json|\.cargo-[\w-]*lock|[^/]+\.(d|rlib|rmeta|a|pdb|dSYM))$/;

/** What is known of the installation or the cache that a folder lies in. */
interface Filled {
  /** A file that changed later is not the tool's. */
  until: number;
  /** When the record was first written, and so the end of the install of every older package. */
  firstAt?: number;
  isCache: boolean;
}

/** A further name for a file, as a shared store gives it, changes its `ctime` and nothing in it. */
const changedAt = ({ nlink, mtimeMs, ctimeMs }: Stats) => (nlink > 1 ? mtimeMs : Math.max(mtimeMs, ctimeMs));

/** Users add to an environment's `activate`. Its manager writes it once, and ends it by clearing the shell's hash. */
const isEditedScript = (file: BytePath, { birthtimeMs, mtimeMs }: Stats, cwd: string) =>
  (/\/(bin|Scripts)\/activate(\.(fish|csh|ps1|bat))?$/i.test(file) &&
    birthtimeMs > 0 &&
    mtimeMs > birthtimeMs + TICK_MS) ||
  (file.endsWith('/bin/activate') && !/hash -r.*(\s+fi)?\s*$/.test(contentOf(onDisk(cwd, file))));

function entriesIn(cwd: string, folder: BytePath) {
  try {
    return readEntriesSync(cwd, folder);
  } catch {
    return [];
  }
}

const namesIn = (cwd: string, folder: BytePath) => entriesIn(cwd, folder).map(({ name }) => name);

/** Changes when a package comes, goes or gets another version. Null for a folder that holds no installed packages. */
export function packagesStamp(cwd: string, folder: BytePath): string | null {
  if (!INSTALL_FOLDER.test(folder) || !targetStatOf(onDisk(cwd, folder))?.isDirectory()) return null;
  const records = RECORDS.map((name) => contentOf(onDisk(cwd, childOf(folder, name)))).join('');
  const lib = childOf(folder, 'lib');
  const python = [childOf(folder, 'Lib'), ...namesIn(cwd, lib).map((name) => childOf(lib, name))]
    .flatMap((one) => namesIn(cwd, childOf(one, 'site-packages')))
    .filter((name) => name.endsWith('.dist-info'));
  return createHash('sha1')
    .update(records + python.sort().join(), 'latin1')
    .digest('base64');
}

/** A file that was written after its tool had finished with the folder, which was at `until`. */
export interface LateWrite extends Pick<Filled, 'until' | 'isCache'> {
  file: BytePath;
  at: number;
}

/** Looks at every installed file at or below `tops`. One that ends in a slash may be a link to a folder. */
export async function findLateWrites(
  cwd: string,
  tops: BytePath[],
  { turnStarts, withCaches }: { turnStarts: number[]; withCaches: boolean },
): Promise<LateWrite[]> {
  const stat = (file: BytePath) => statOf(onDisk(cwd, file));
  const followed = new Set(tops.filter((top) => top.endsWith('/')).map(withoutSlash));
  /** What a later turn wrote is later, however soon it came. */
  const soonAfter = (time: number, slack: number) =>
    Math.min(time + slack, turnStarts.find((at) => at > time) ?? Infinity);
  const recordTimes: number[] = [];
  const late: [file: BytePath, stats: Stats, within: Filled][] = [];
  const packageLists: [file: BytePath, at: number][] = [];

  const filledAt = (folder: BytePath, stats: Stats, names: BytePath[], outer: Filled | null): Filled | null => {
    if (PACKAGE.test(folder)) {
      const born = stats.birthtimeMs || stats.mtimeMs;
      const firstAt = outer?.firstAt && born <= outer.firstAt ? outer.firstAt : Infinity;
      const until = Math.min(outer?.until ?? Infinity, firstAt, soonAfter(born, UNPACKING_MS));
      return { until, isCache: false };
    }
    if (outer && !outer.isCache) return outer;
    const find = (name: (typeof RECORDS)[number] | 'CACHEDIR.TAG') =>
      (names.some((one) => name.startsWith(one)) && stat(childOf(folder, name))) || [];
    const [records, [tag]] = [RECORDS.flatMap(find), [find('CACHEDIR.TAG')].flat()];
    if (records.length === 0) return tag ? { until: soonAfter(changedAt(tag), AFTER_RECORD_MS), isCache: true } : outer;
    const until = Math.max(...records.map(changedAt));
    recordTimes.push(until);
    return { until, firstAt: Math.max(...records.map(({ birthtimeMs }) => birthtimeMs)), isCache: false };
  };

  /** A tool is a command, or a package that the project names itself. In a workspace it may be installed further up. */
  const isInstalled = (tool: string, near: BytePath) =>
    [ROOT, ...ancestorsOf(near)].some((folder) => {
      const manifest = contentOf(onDisk(cwd, childOf(folder, 'package.json')));
      const isNamed = [`"${tool}":`, `"${tool}/`, `"@${tool}/`].some((name) => manifest.includes(name));
      const hasCommand = stat(childOf(folder, `node_modules/.bin/${tool.replace(/-(temp|cache)$/, '')}` as BytePath));
      return (
        hasCommand ||
        (isNamed && [tool, `@${tool}`].some((name) => stat(childOf(folder, `node_modules/${name}` as BytePath))))
      );
    });

  const visit = async (file: BytePath, outer: Filled | null): Promise<void> => {
    if (sliceIsOver()) await nextSlice();
    // A worktree's packages may be a link to the main checkout's.
    const stats = followed.has(file) ? targetStatOf(onDisk(cwd, file)) : stat(file);
    if (!stats || TOOL_STATE.test(file) || (outer?.isCache && CACHE_ENTRY.test(file))) return;
    const tool = stats.isDirectory() || file.includes('/.cache/') ? STATE_FOLDER.exec(file)?.[1] : undefined;
    if (tool && (!withCaches || isInstalled(tool, file))) return;
    // No install writes there, so a later one must not hide what is.
    if (tool) outer = { until: 0, isCache: false };
    if (stats.isDirectory()) {
      const entries = entriesIn(cwd, file);
      const names = entries.map(({ name }) => name);
      const filled = filledAt(file, stats, names, outer);
      if (filled?.isCache && !withCaches) return;
      for (const one of entries) if (filled || one.isDirectory()) await visit(childOf(file, one.name), filled);
    } else if (stats.isFile() && outer) {
      const changed = changedAt(stats);
      if (changed > outer.until || isEditedScript(file, stats, cwd)) late.push([file, stats, outer]);
      if (baseName(file) !== 'RECORD' || !parentOf(file).endsWith('.dist-info')) return;
      // `python -m venv` writes its scripts only once it has installed these.
      if (/\/(pip|setuptools)-[^/]+$/.test(parentOf(file))) recordTimes.push(changed);
      packageLists.push([file, changed]);
    }
  };
  for (const top of tops) await visit(withoutSlash(top), null);

  // A virtual environment has a record for each package, which lists its files.
  const listed = new Map<string, number>();
  for (const [record, at] of late.length > 0 ? packageLists : []) {
    if (sliceIsOver()) await nextSlice();
    for (const line of contentOf(onDisk(cwd, record)).split('\n'))
      listed.set(path.posix.join(parentOf(parentOf(record)), line.replace(/(,[^,]*){2}$/, '')), at);
  }

  const isBookkeeping = (file: BytePath, stats: Stats) =>
    BOOKKEEPING.test(`/${file}`) &&
    recordTimes.some((time) => isWithin(changedAt(stats), time, soonAfter(time, AFTER_RECORD_MS))) &&
    !isEditedScript(file, stats, cwd);

  return late
    .filter(([file, stats]) => changedAt(stats) > (listed.get(file) ?? 0) && !isBookkeeping(file, stats))
    .map(([file, stats, { until, isCache }]) => ({ file, at: changedAt(stats), until, isCache }));
}

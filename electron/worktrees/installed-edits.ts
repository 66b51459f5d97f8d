// A marker says that a tool can fill a folder again. It does not vouch for what somebody wrote there afterwards.
import fs, { type Stats } from 'node:fs';
import path from 'node:path';
import {
  ancestorsOf,
  baseName,
  childOf,
  onDisk,
  parentOf,
  readNames,
  ROOT,
  statOf,
  withoutSlash,
  type BytePath,
} from '../base/byte-paths';
import { isWithin, TICK_MS } from '../base/file-times';
import { contentOf } from '../snapshots';
import { isProgram } from './files-on-disk';
import { commandRuns } from './generated';
import { mainCheckoutHasFile } from './ignored-work';
import type { WorktreeOwner } from './owner';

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
/** A manager's last writes may follow its record by this much. */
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
  isCache: boolean;
}

/** A further name for a file, as a shared store gives it, changes its `ctime` and nothing in it. */
const changedAt = ({ nlink, mtimeMs, ctimeMs }: Stats) => (nlink > 1 ? mtimeMs : Math.max(mtimeMs, ctimeMs));

/** The files at or below `tops` that were written into installed packages or a cache by something other than their tool. */
export async function findInstalledEdits(session: WorktreeOwner, tops: BytePath[]): Promise<BytePath[]> {
  const { cwd } = session.row;
  const stat = (file: BytePath) => statOf(onDisk(cwd, file));
  const turnStarts = session.timeline
    .turns()
    .map(({ startedAt }, index, turns) => Math.max(startedAt - TICK_MS, turns[index - 1]?.endedAt ?? 0));
  /** What a later turn wrote is later, however soon it came. */
  const soonAfter = (time: number, slack: number) =>
    Math.min(time + slack, turnStarts.find((at) => at > time) ?? Infinity);
  const runs = await commandRuns(session);
  /** A virtual environment has a record for each package, which lists its files. */
  const listed = new Map<string, number>();
  const late: [file: BytePath, changed: number, isCache: boolean][] = [];

  const filledAt = (folder: BytePath, stats: Stats, names: BytePath[], outer: Filled | null): Filled | null => {
    if (PACKAGE.test(folder)) {
      const unpacked = soonAfter(stats.birthtimeMs || stats.mtimeMs, UNPACKING_MS);
      return { until: Math.min(outer?.until ?? Infinity, unpacked), isCache: false };
    }
    if (outer && !outer.isCache) return outer;
    const timeOf = (name: (typeof RECORDS)[number] | 'CACHEDIR.TAG') => {
      const record = names.some((one) => name.startsWith(one)) && stat(childOf(folder, name));
      return record ? [soonAfter(changedAt(record), AFTER_RECORD_MS)] : [];
    };
    const [records, [tagged]] = [RECORDS.flatMap(timeOf), timeOf('CACHEDIR.TAG')];
    if (records.length > 0) return { until: Math.max(...records), isCache: false };
    return tagged ? { until: tagged, isCache: true } : outer;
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
    const stats = stat(file);
    if (!stats || TOOL_STATE.test(file) || (outer?.isCache && CACHE_ENTRY.test(file))) return;
    const tool = stats.isDirectory() || file.includes('/.cache/') ? STATE_FOLDER.exec(file)?.[1] : undefined;
    if (tool && isInstalled(tool, file)) return;
    // No install writes there, so a later one must not hide what is.
    if (tool) outer = { until: 0, isCache: false };
    if (stats.isDirectory()) {
      const names = await readNames(cwd, file).catch(() => []);
      const filled = filledAt(file, stats, names, outer);
      for (const name of names) await visit(childOf(file, name), filled);
    } else if (stats.isFile() && outer) {
      const changed = changedAt(stats);
      if (changed > outer.until) late.push([file, changed, outer.isCache]);
      if (baseName(file) !== 'RECORD' || !parentOf(file).endsWith('.dist-info')) return;
      for (const line of (await fs.promises.readFile(onDisk(cwd, file), 'latin1')).split('\n')) {
        const name = path.posix.join(parentOf(parentOf(file)), line.replace(/(,[^,]*){2}$/, ''));
        listed.set(name, soonAfter(changed, AFTER_RECORD_MS));
      }
    }
  };
  for (const top of tops) await visit(withoutSlash(top), null);

  const edits: BytePath[] = [];
  for (const [file, changed, isCache] of late) {
    if (changed <= (listed.get(file) ?? 0) || runs.some(([from, to]) => isWithin(changed, from, to))) continue;
    if (!(isCache && (await isProgram(onDisk(cwd, file)))) && !(await mainCheckoutHasFile(session, file)))
      edits.push(file);
  }
  return edits.sort();
}

import type { Stats } from 'node:fs';
import { join } from 'node:path';
import type { Turn } from '../../../../shared/turns';
import {
  baseName,
  childOf,
  onDisk,
  parentOf,
  readNames,
  statOf,
  withoutSlash,
  type BytePath,
} from '../../../base/byte-paths';
import { isWithin, TICK_MS } from '../../../base/file-times';
import { Markers, MODE } from '../../../snapshots';
import { batchesOf, findInstalledEdits, isProgram, sameContent } from '../../../worktrees';
import type { LandingContext } from '../work/context';
import { checkedOut } from '../work/submodules';
import { inTemporaryFolder, type Files } from '../repository/trees';

// Names only decide what is worth a mention here. Nothing is deleted by them.
const TOOL_FOLDER =
  /^(node_modules|bower_components|__pycache__|\.?venv|Pods|DerivedData|logs?|te?mp|htmlcov|test-results|playwright-report|.*\.egg-info|\.?(.*[-_.])?cache|\.(git|tox|nox|next|nuxt|svelte-kit|turbo|vite|gradle|dart_tool|terraform|direnv|idea|nyc_output|hypothesis|yarn))$/;
const TOOL_FILE =
  /(\.(log|te?mp|pid|sw[op]|[ao]|so|dll|exe|pyc|class|tsbuildinfo|map|DS_Store|coverage)|\.lock|cache|~|^(Thumbs\.db|lcov\.info|(coverage|junit).*\.xml|.*-env\.d\.ts|package-lock\.json))$/;
const OUTPUT_FOLDER = /^(_?build|dist|out|target|obj|coverage|vendor)$/;
const MANIFEST = /^(package\.json|Cargo\.toml|pyproject\.toml|setup\.py|pom\.xml|go\.mod|build\.gradle.*|.*\.csproj)$/;
/** What compilers and bundlers seldom write. */
const HAND_WRITTEN = /(?<!\.d)\.(tsx?|jsx|py|rb|rs|go|java|kt|swift|sh|vue|svelte|scss|md|[ct]sv|ipynb)$/;
const COMPILED = /\.([cm]?js|d\.[cm]?ts|css)$/;

const MOST_VISITED = 5000;
const MOST_NAMED = 10;

const stemOf = (file: BytePath) => file.replace(/(\.d)?\.\w+$/, '');

/** Tells a build's products from source, by where they lie among the files that land. */
function productsOf(files: Files) {
  const paths = [...files.keys()];
  const packages = new Set(['', ...paths.filter((file) => MANIFEST.test(baseName(file))).map(parentOf)]);
  const [stems, names] = [new Set(paths.map(stemOf)), new Set(paths.map((file) => baseName(file)))];
  const isOutput = (folder: BytePath) => OUTPUT_FOLDER.test(baseName(folder)) && packages.has(parentOf(folder));
  const inOutput = (path: BytePath): boolean => path !== '' && (isOutput(path) || inOutput(parentOf(path)));
  return (file: BytePath) =>
    TOOL_FILE.test(baseName(file)) ||
    (COMPILED.test(file) && stems.has(stemOf(file))) ||
    (inOutput(parentOf(file)) && (!HAND_WRITTEN.test(file) || names.has(baseName(file))));
}

const inToolFolder = (path: BytePath) =>
  path
    .split('/')
    .slice(0, -1)
    .some((name) => TOOL_FOLDER.test(name));

/** The ignored paths in the worktree and its submodules. */
async function listIgnored(context: LandingContext, tree: string, files: Files) {
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const ignored = await inTemporaryFolder(async (folder) => {
    const apart = context.git.with({ GIT_INDEX_FILE: join(folder, 'index') });
    await apart.run(['read-tree', '--no-sparse-checkout', tree]);
    return apart.fields(list);
  });
  for (const [link, version] of files) {
    const own = version?.mode === MODE.submodule && checkedOut(context, link);
    if (own) for (const path of await own.fields(list)) ignored.push(childOf(link, path));
  }
  return ignored;
}

/** The ignored files that turns wrote, in the worktree or set aside, but for what tools make and the main checkout has. */
export async function ignoredWork(context: LandingContext, tree: string, files: Files, turns: Turn[]) {
  const { git, main, session } = context;
  const places = (await batchesOf(session))
    .filter(({ returns }) => returns)
    .map(({ folder, paths }) => ({ folder, paths }));
  const inWorktree = context.present ? await listIgnored(context, tree, files) : [];
  places.push({ folder: git.cwd, paths: inWorktree });
  if (places.every(({ paths }) => paths.length === 0)) return [];
  const isProduct = productsOf(files);
  const inTurn = ({ birthtimeMs, mtimeMs, ctimeMs }: Stats) =>
    [birthtimeMs, mtimeMs, ctimeMs].some((time) =>
      turns.some(({ startedAt, endedAt }) => isWithin(time, startedAt - TICK_MS, endedAt ?? Infinity)),
    );
  const isWork = async (root: string, file: BytePath, stats: Stats) => {
    if (!stats.isFile() || files.has(file) || !inTurn(stats) || isProduct(file)) return false;
    if (await isProgram(onDisk(root, file))) return false;
    return main.cwd === root || !(await sameContent(onDisk(root, file), onDisk(main.cwd, file)));
  };

  const patched = session.row.ownWorktree ? await findInstalledEdits(session, inWorktree) : [];
  const found = new Set(
    patched.length > MOST_NAMED ? patched.map((file) => inWorktree.find((top) => file.startsWith(top))!) : patched,
  );
  for (const { folder, paths } of places) {
    const markers = new Markers(folder);
    for (const top of paths.filter((path) => !inToolFolder(path))) {
      const [queue, work] = [[withoutSlash(top)], [] as BytePath[]];
      for (const path of queue) {
        if (work.length > MOST_NAMED) break;
        const stats = statOf(onDisk(folder, path));
        if (!stats || markers.marks(path)) continue;
        if (await isWork(folder, path, stats)) work.push(path);
        if (!stats.isDirectory() || TOOL_FOLDER.test(baseName(path)) || queue.length > MOST_VISITED) continue;
        const names = await readNames(folder, path).catch(() => []);
        for (const name of names) queue.push(childOf(path, name));
      }
      for (const name of work.length > MOST_NAMED ? [top] : work) found.add(name);
    }
  }
  return [...found];
}

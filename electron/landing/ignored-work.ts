import type { Stats } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Turn } from '../../shared/turns';
import { childOf, onDisk, statOf, type BytePath } from '../snapshots/paths';
import { Markers } from '../snapshots/reproducible';
import type { Site } from './site';
import { inTemporaryFolder, type Files } from './trees';

// Names only decide what is worth a mention here. Nothing is deleted by them.
const TOOL_FOLDER =
  /^(node_modules|bower_components|__pycache__|\.?venv|Pods|DerivedData|logs?|te?mp|htmlcov|test-results|playwright-report|.*\.egg-info|\.?(.*[-_.])?cache|\.(git|tox|nox|next|nuxt|svelte-kit|turbo|vite|gradle|dart_tool|terraform|direnv|idea|nyc_output|hypothesis|yarn))$/;
const TOOL_FILE =
  /(\.(log|te?mp|pid|sw[op]|o|pyc|class|tsbuildinfo|map|DS_Store|coverage)|\.lock|cache|~|^(Thumbs\.db|lcov\.info|(coverage|junit).*\.xml|.*-env\.d\.ts|package-lock\.json))$/;
const OUTPUT_FOLDER = /^(_?build|dist|out|target|obj|coverage|vendor)$/;
const MANIFEST = /^(package\.json|Cargo\.toml|pyproject\.toml|setup\.py|pom\.xml|go\.mod|build\.gradle.*|.*\.csproj)$/;
/** What compilers and bundlers seldom write. */
const HAND_WRITTEN = /(?<!\.d)\.(tsx?|jsx|py|rb|rs|go|java|kt|swift|sh|vue|svelte|scss)$/;
const COMPILED = /\.([cm]?js|d\.[cm]?ts|css)$/;

const MOST_VISITED = 5000;
const MOST_NAMED = 10;
const MAX_SOURCE_BYTES = 4 << 20;
/** A file's times come from a coarser clock than a turn's. */
const CLOCK_SLACK_MS = 20;

const stemOf = (file: BytePath) => file.replace(/(\.d)?\.\w+$/, '');
const parentOf = (file: BytePath) => file.slice(0, Math.max(0, file.lastIndexOf('/')));

/** Tells a build's products from source, by where they lie among the files that land. */
function productsOf(files: Files) {
  const paths = [...files.keys()];
  const packages = new Set(['', ...paths.filter((file) => MANIFEST.test(posix.basename(file))).map(parentOf)]);
  const [stems, names] = [new Set(paths.map(stemOf)), new Set(paths.map((file) => posix.basename(file)))];
  const isOutput = (folder: BytePath) => OUTPUT_FOLDER.test(posix.basename(folder)) && packages.has(parentOf(folder));
  const inOutput = (path: BytePath): boolean => path !== '' && (isOutput(path) || inOutput(parentOf(path)));
  return {
    folder: inOutput,
    file: (file: BytePath) =>
      TOOL_FILE.test(posix.basename(file)) ||
      (COMPILED.test(file) && stems.has(stemOf(file))) ||
      (inOutput(parentOf(file)) && (!HAND_WRITTEN.test(file) || names.has(posix.basename(file)))),
  };
}

const inToolFolder = (path: BytePath) =>
  path
    .split('/')
    .slice(0, -1)
    .some((name) => TOOL_FOLDER.test(name));

/** The ignored text files that turns wrote, apart from what tools make and copies of the main checkout's. */
export async function ignoredOnDisk({ git, main }: Site, tree: string, files: Files, turns: Turn[]) {
  const ignored = await inTemporaryFolder(async (folder) => {
    const apart = git.with({ GIT_INDEX_FILE: join(folder, 'index') });
    await apart.run(['read-tree', '--no-sparse-checkout', tree]);
    return apart.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  });
  if (ignored.length === 0) return [];
  const [isProduct, markers] = [productsOf(files), new Markers(git.cwd)];
  const inTurn = ({ birthtimeMs, mtimeMs, ctimeMs }: Stats) =>
    [birthtimeMs, mtimeMs, ctimeMs].some((time) =>
      turns.some(({ startedAt, endedAt }) => time >= startedAt - CLOCK_SLACK_MS && time <= (endedAt ?? Infinity) + 1),
    );
  const isSource = async (file: BytePath, stats: Stats) => {
    if (!stats.isFile() || stats.size > MAX_SOURCE_BYTES || !inTurn(stats) || isProduct.file(file)) return false;
    const content = await readFile(onDisk(git.cwd, file)).catch(() => Buffer.of(0));
    const original = main.cwd !== git.cwd && statOf(onDisk(main.cwd, file))?.isFile() && onDisk(main.cwd, file);
    return !content.includes(0) && !(original && content.equals(await readFile(original).catch(() => Buffer.of(0))));
  };

  const found = new Set<BytePath>();
  for (const top of ignored.filter((path) => !inToolFolder(path))) {
    const [queue, sources] = [[top.replace(/\/$/, '')], [] as BytePath[]];
    for (const path of queue) {
      const stats = statOf(onDisk(git.cwd, path));
      if (!stats || markers.marks(path)) continue;
      if (await isSource(path, stats)) sources.push(path);
      if (!stats.isDirectory() || TOOL_FOLDER.test(posix.basename(path)) || queue.length > MOST_VISITED) continue;
      const names = await readdir(onDisk(git.cwd, path), 'latin1').catch(() => []);
      for (const name of names) queue.push(childOf(path, name));
    }
    for (const name of sources.length > MOST_NAMED ? [top] : sources) found.add(name);
  }
  return [...found];
}

/** The same for a removed worktree, of whose ignored `paths` only the names are known. A folder's ends in a slash. */
export function ignoredByName({ main }: Site, files: Files, paths: BytePath[]): BytePath[] {
  const isProduct = productsOf(files);
  return paths.filter((path) => {
    if (inToolFolder(path) || statOf(onDisk(main.cwd, path))?.isFile()) return false;
    return path.endsWith('/') ? !isProduct.folder(path.slice(0, -1)) : !isProduct.file(path);
  });
}

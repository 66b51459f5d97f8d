// A name is a hint about what is worth asking the user. Nothing is deleted for good on its strength.
import { posix } from 'node:path';
import { ancestorsOf, parentOf, withoutSlash, withSlash, type BytePath } from '../../base/byte-paths';

const setOf = (words: string) => new Set(words.split(/\s+/));

/** People put their own results in folders with these names too. */
const SHARED_FOLDERS = setOf('dist build out target');
const TOOL_FOLDERS = setOf(
  `node_modules coverage __pycache__ .venv venv .tox .cache .next .nuxt .svelte-kit .turbo .parcel-cache .vite .gradle
   .pytest_cache .mypy_cache .ruff_cache .dart_tool DerivedData Pods`,
);
const OUTPUT_FILES =
  /(\.(o|pyc|class|tsbuildinfo|eslintcache|coverage|DS_Store)|\bjunit\.xml|\.egg-info\/|\bThumbs\.db)$/;

const KINDS = {
  bundled: /\.([cm]?js|css|map)$/,
  /** A program has no extension. */
  compiled:
    /(\/[^./A-Z][^./]*|\.(d\.[cm]?ts|meta|rsc|pack|d|o|obj|a|so|dylib|dll|exe|pdb|class|jar|pyc|whl|wasm|ico|woff2?))$/,
  /** Builds write these, and so do people and their scripts: `LICENSE` or `Dockerfile` as well as `results.json`. */
  data: /(\/[A-Z][^./]*|\.(html|json|xml|txt|info|gz|bin|png|svg))$/,
  handWritten: /(?<!\.d)\.(tsx?|jsx|py|rb|rs|go|sh|md|txt|sql|[ct]sv|ipynb)$/,
  log: /\.log$/,
  /** An editor, a database or a server keeps such a file only while it runs. */
  transient: /(\.(sw[a-p]|pid)|-(wal|shm|journal))$/,
};

export const isKind = (file: BytePath, ...kinds: (keyof typeof KINDS)[]) =>
  kinds.some((kind) => KINDS[kind].test(file));

export const isTransient = (file: BytePath) => isKind(file, 'transient');

/** Its hashes look like keys, and are public. */
export const isLockfile = (path: string) => /[.-]lock(\.json|\.yaml)?$/.test(path);

const TOOL_STATE = setOf(
  `cache htmlcov test-results playwright-report .idea .vscode .vs .direnv .terraform .vercel .netlify .expo .angular .yarn
   .pnpm-store .nyc_output .hypothesis .husky .claude .codex .opencode`,
);

/** Of an ignored path: what a tool keeps for itself, and writes anew all the time. */
export const isToolsOwn = (path: BytePath) =>
  isTransient(path) || isLockfile(path) || ancestorsOf(path).some((dir) => TOOL_STATE.has(posix.basename(dir)));

/** Also a rotated log, and a folder of logs with all that is in it. */
export const looksLikeLog = (path: BytePath) => /\.log([.-][\d.-]+)?(\.gz)?$|(^|\/)logs?\//.test(path);

/** Of an ignored path, a folder's with its slash. */
export const looksLikeOutput = (file: BytePath) =>
  OUTPUT_FILES.test(file) ||
  (file.endsWith('/') && [SHARED_FOLDERS, TOOL_FOLDERS].some((names) => names.has(posix.basename(file))));

export const liesInOutput = (file: BytePath) =>
  looksLikeOutput(file) || ancestorsOf(file).some((dir) => looksLikeOutput(withSlash(dir)));

/** A folder's name alone says little: `out/results.csv` and `src/build/compile.ts` are somebody's work. */
export const looksBuilt = (file: BytePath) =>
  OUTPUT_FILES.test(file) || (liesInOutput(file) && isKind(file, 'bundled', 'compiled', 'data'));

const outputFolderOf = (path: BytePath) =>
  [...ancestorsOf(withoutSlash(path)).map(withSlash), path].find((one) => one.endsWith('/') && looksLikeOutput(one));

/**
 * Gives a test of whether an ignored path seems to be a build's. In a folder such as `out/`, that takes a script, a
 * style sheet or a compiled file among those that were `written` there.
 */
export function outputTest(written: BytePath[]): (path: BytePath) => boolean {
  const built = new Set(written.filter((file) => isKind(file, 'bundled', 'compiled')).map(outputFolderOf));
  return (path) => {
    const folder = outputFolderOf(path);
    const wasBuilt = !!folder && (built.has(folder) || !SHARED_FOLDERS.has(posix.basename(folder)));
    return OUTPUT_FILES.test(path) || (wasBuilt && (path.endsWith('/') || looksBuilt(path)));
  };
}

const FEW = 3;

/** Names a build's output by its folders, so that it buries nothing. A few files stand for themselves. */
export function byFolder(output: BytePath[]): BytePath[] {
  const groups = new Map<BytePath, BytePath[]>();
  for (const path of output) {
    const parent = parentOf(withoutSlash(path));
    const folder = outputFolderOf(path) ?? (parent ? withSlash(parent) : path);
    (groups.get(folder) ?? groups.set(folder, []).get(folder)!).push(path);
  }
  return [...groups].flatMap(([folder, paths]) => (paths.length > FEW ? [folder] : paths));
}

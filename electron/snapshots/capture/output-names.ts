// A name is a hint about what is worth asking the user. Nothing is deleted for good on its strength.
import { posix } from 'node:path';
import { ancestorsOf, withSlash, type BytePath } from '../../base/byte-paths';

const OUTPUT_FOLDERS = new Set(
  `node_modules dist build out target coverage __pycache__ .venv venv .tox .cache .next .nuxt .svelte-kit .turbo
   .parcel-cache .vite .gradle .pytest_cache .mypy_cache .ruff_cache .dart_tool DerivedData Pods`.split(/\s+/),
);
const OUTPUT_FILES =
  /(\.(o|pyc|class|tsbuildinfo|eslintcache|coverage|DS_Store)|\bjunit\.xml|\.egg-info\/|\bThumbs\.db)$/;

/** Of an ignored path, a folder's with its slash. */
export const looksLikeOutput = (file: BytePath) =>
  OUTPUT_FILES.test(file) || (file.endsWith('/') && OUTPUT_FOLDERS.has(posix.basename(file)));

export const liesInOutput = (file: BytePath) =>
  looksLikeOutput(file) || ancestorsOf(file).some((dir) => looksLikeOutput(withSlash(dir)));

/** What builds, bundlers and coverage tools write. A program has no extension. */
const BUILT_KINDS =
  /(\/[^./]+|\.([cm]?js|d\.[cm]?ts|css|map|html|json|xml|txt|info|meta|rsc|pack|gz|bin|d|o|obj|a|so|dylib|dll|exe|pdb|class|jar|pyc|whl|wasm|png|svg|ico|woff2?))$/;

/** A folder's name alone says little: `out/results.csv` and `src/build/compile.ts` are somebody's work. */
export const looksBuilt = (file: BytePath) => OUTPUT_FILES.test(file) || (liesInOutput(file) && BUILT_KINDS.test(file));

/** Of an ignored file: settings or code, which a check may well read, and which no server writes all the time. */
export const looksLikeSettings = (file: BytePath) =>
  /(^|\/)\.env|\.(env|json|ya?ml|toml|ini|conf|cfg|properties|local|py|rb|php|[cm]?[jt]s)$/.test(file) &&
  !liesInOutput(file);

/** An editor, a database or a server keeps such a file only while it runs. */
export const isTransient = (file: BytePath) => /(\.(sw[a-p]|pid)|-(wal|shm|journal))$/.test(file);

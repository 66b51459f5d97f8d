import { posix } from 'node:path';

const BUILD_FOLDERS = new Set(
  `node_modules dist build out target coverage __pycache__ .venv venv .tox .cache .next .nuxt .svelte-kit .turbo
   .parcel-cache .vite .gradle .pytest_cache .mypy_cache .ruff_cache .dart_tool DerivedData Pods`.split(/\s+/),
);
const BUILD_FILES = /(\.(o|pyc|class|tsbuildinfo|eslintcache|DS_Store)|\.egg-info\/|\bThumbs\.db)$/;

/** Of an ignored path, a folder's with its slash. A file called `build`, or one ignored inside `build/`, may be work. */
export const isBuildOutput = (file: string) =>
  BUILD_FILES.test(file) || (file.endsWith('/') && BUILD_FOLDERS.has(posix.basename(file)));

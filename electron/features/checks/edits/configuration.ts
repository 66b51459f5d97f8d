import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, isManifest } from './manifest';

const WHOLE_FILES = [
  /^\.turnwise\.json$/,
  /^[tj]sconfig(\..+)?\.json$/,
  /^(vite|vitest|jest|playwright|cypress|karma|ava|eslint|oxlint|prettier|stylelint|babel|webpack|rollup)\.(.+\.)?(config|conf|workspace|setup)\.\w+$/,
  /^\.(eslint|oxlint|oxfmt|prettier|stylelint|mocha|babel|swc|nyc|c8|pylint|coverage)(rc|ignore)(\.\w+)?$/,
  /^(biome|knip|turbo|pyrightconfig)\.jsonc?$/,
  /^\.?(pytest\.ini|pytest\.toml|tox\.ini|mypy\.ini|ruff\.toml|flake8|pylintrc|conftest\.py|noxfile\.py)$/,
  /^\.?(clippy\.toml|rustfmt\.toml|nextest\.toml|golangci\.\w+|rspec|rubocop\.yml|clang-tidy)$/,
  // These files can change what runs a script, or load code before it.
  /^(\.npmrc|\.yarnrc(\.ya?ml)?|\.?pnpmfile\.[cm]?js|\.?bunfig\.toml|deno\.jsonc?|node\.config\.json|\.taprc)$/,
  /^((site|user)customize\.py|rust-toolchain(\.toml)?|go\.env|(maven|jvm)\.config|junit-platform\.properties)$/,
  /^(phpunit\.xml|phpstan\.neon)(\.dist)?$/,
];
const PACKAGE_KEYS = ['jest', 'mocha', 'ava', 'c8', 'nyc', 'eslintConfig', 'eslintIgnore', 'prettier', 'babel'];
/** Of files that also list dependencies. */
const SECTIONS = new Map([
  ['pyproject.toml', /^tool\.(pytest|ruff|mypy|pyright|coverage|pylint|tox|black)\b/],
  ['setup.cfg', /^(tool:pytest|flake8|mypy|coverage)\b/],
  ['Cargo.toml', /^((workspace\.)?lints|profile\.test|test)\b/],
]);

export const isConfiguration = (path: string) =>
  WHOLE_FILES.some((name) => name.test(posix.basename(path))) || /(^|\/)\.cargo\/config(\.toml)?$/.test(path);

export const holdsSettings = (path: string) => isManifest(path) || SECTIONS.has(posix.basename(path));

function settingsIn(path: string, text: string): Map<string, unknown> {
  if (isManifest(path)) return new Map(Object.entries(fieldsOf(text)).filter(([key]) => PACKAGE_KEYS.includes(key)));
  const settings = new Map<string, string>();
  const parts = text.replace(/^[ \t]*#.*/gm, '').split(/^\[+([\w.:-]+)\]+/m);
  for (let index = 1; index < parts.length; index += 2) {
    const [name = '', body = ''] = parts.slice(index, index + 2);
    if (!SECTIONS.get(posix.basename(path))?.test(name)) continue;
    settings.set(name, (settings.get(name) ?? '') + body.replace(/\s+/g, ''));
  }
  return settings;
}

/** The keys or sections for tests, linters and compilers that differ between two versions of a project file. */
export function changedSettings(path: string, before: string, after: string): string[] {
  const [old, now] = [settingsIn(path, before), settingsIn(path, after)];
  return [...new Set([...old.keys(), ...now.keys()])].filter((key) => !isDeepStrictEqual(old.get(key), now.get(key)));
}

import { readdir, readFile, stat } from 'node:fs/promises';
import { DEFAULT_TIMEOUT_SECONDS, type Check } from '../../../shared/checks';
import { MAX_CONFIG_BYTES } from '../../../shared/limits';
import { resolveInside } from '../../base/inside';
import { fieldsOf, MAKEFILES, scriptsOf, targetsOf, withUnixLines } from './edits/manifest';

/** Quick ones first. */
const USUAL_NAMES = ['typecheck', 'type-check', 'check-types', 'lint', 'check', 'build', 'test'];
const NODE_LOCKS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const PYTHON_LOCKS = { 'uv.lock': 'uv run ', 'poetry.lock': 'poetry run ', 'pdm.lock': 'pdm run ' };
const PYTHON_TOOLS = [
  { name: 'typecheck', tool: 'mypy', run: 'mypy .' },
  { name: 'typecheck', tool: 'pyright', run: 'pyright' },
  { name: 'lint', tool: 'ruff', run: 'ruff check .' },
  { name: 'test', tool: 'pytest', run: 'pytest' },
];

/** `tool` tells it from another of the same name. */
type Suggestion = { name: string; tool: string; run: string };

const byLock = (locks: Record<string, string>, files: string[]) =>
  Object.entries(locks).find(([lock]) => files.includes(lock))?.[1];

/** The package manager of a project with this `package.json`. */
export function nodeTool(manifest: string, files: string[]): string {
  const { packageManager } = fieldsOf(manifest);
  const named = typeof packageManager === 'string' ? /^(npm|pnpm|yarn|bun)\b/.exec(packageManager)?.[0] : undefined;
  return named ?? byLock(NODE_LOCKS, files) ?? 'npm';
}

/** What goes before a command, for it to run in the project's Python environment. */
export const pythonRunner = (files: string[]) => byLock(PYTHON_LOCKS, files) ?? '';

function fromPackage(manifest: string, files: string[]): Suggestion[] {
  const tool = nodeTool(manifest, files);
  const scripts = scriptsOf(manifest);
  const isUseful = (script = '') => script.trim() !== '' && !/no test specified|--watch(All)?(\s|$)/.test(script);
  return USUAL_NAMES.filter((name) => isUseful(scripts.get(name))).map((name) => ({
    name,
    tool,
    // `bun test` is Bun's own runner, not the script.
    run: name === 'test' && tool !== 'bun' ? `${tool} test` : `${tool} run ${name}`,
  }));
}

function fromMakefile(makefile: string): Suggestion[] {
  const targets = targetsOf(makefile);
  return USUAL_NAMES.filter((name) => targets.has(name)).map((name) => ({ name, tool: 'make', run: `make ${name}` }));
}

function fromPyproject(pyproject: string, files: string[]): Suggestion[] {
  const runner = pythonRunner(files);
  const text = pyproject.replace(/^[ \t]*#.*/gm, '');
  const isUsed = (tool: string) => new RegExp(`^\\[tool\\.${tool}\\b|["']${tool}\\b|^${tool}\\s*=`, 'm').test(text);
  return PYTHON_TOOLS.filter(({ tool }) => isUsed(tool)).map((one) => ({ ...one, run: runner + one.run }));
}

const subcommands = (tool: string, names: string[], rest = ''): Suggestion[] =>
  names.map((name) => ({ name, tool, run: `${tool} ${name}${rest}` }));

/** A manifest is read before the project is trusted, and can be a link to anything, a device included. */
export async function readManifest(root: string, name = ''): Promise<string> {
  try {
    const file = await resolveInside(root, name);
    const stats = await stat(file);
    return stats.isFile() && stats.size <= MAX_CONFIG_BYTES ? withUnixLines(await readFile(file, 'utf8')) : '';
  } catch {
    return '';
  }
}

/** The checks that the files in a project's root point to. Nothing is run. */
export async function suggestChecks(root: string): Promise<Check[]> {
  const files = await readdir(root).catch((): string[] => []);
  const read = (name?: string) => readManifest(root, name);
  const suggestions = [
    ...fromPackage(await read('package.json'), files),
    ...fromMakefile(await read(MAKEFILES.find((name) => files.includes(name)))),
    ...(files.includes('Cargo.toml') ? subcommands('cargo', ['check', 'test']) : []),
    ...(files.includes('go.mod') ? subcommands('go', ['vet', 'test'], ' ./...') : []),
    ...fromPyproject(await read('pyproject.toml'), files),
  ];
  return suggestions.map(({ name, tool, run }, index) => ({
    name: suggestions.findIndex((other) => other.name === name) === index ? name : `${tool}-${name}`,
    run,
    timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
  }));
}

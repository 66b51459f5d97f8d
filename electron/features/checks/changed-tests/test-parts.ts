// Files that hold tests, or what runs them, among other things that have to stay as they are now.
import { posix } from 'node:path';
import { applyEdit } from '../../../base/jsonc-edits';
import type { CommandDependencies } from '../edits/command-dependencies';
import { fieldsOf, isManifest, MAKEFILES, scriptsOf } from '../edits/manifest';

/** A script that builds has to follow the source. */
const BUILDS = /build|compile|bundle|generate|clean|prepare|install/;
const RUNNER_KEYS = ['jest', 'mocha', 'ava'];
/** Rust keeps tests in a module at the end of the file that they test. */
const TEST_MODULE = /^#\[cfg\(test\)]\s*(pub\s+)?mod\s+\w+\s*\{[^]*/gm;
const PYTEST_SECTION = /^\[(tool[.:])?pytest\b.*\n?(?:(?!\[[\w.:"-]+]).*\n|(?!\[).+)*/gm;
const TEST_RULE =
  /^[\w.-]*(test|check|spec|unit|verify)[\w.-]*\s*:(?![:=])(?:.*\\\r?\n)*.*\n?(?:\t(?:.*\\\r?\n)*.*\n?)*/gm;

/** The pattern of a file's parts that are tests. */
function partsIn(path: string, reach: CommandDependencies): RegExp | undefined {
  const name = posix.basename(path);
  if (name.endsWith('.rs')) return TEST_MODULE;
  if (['pyproject.toml', 'setup.cfg', 'tox.ini'].includes(name)) return PYTEST_SECTION;
  return MAKEFILES.includes(name) && reach.programs.has(path) ? TEST_RULE : undefined;
}

export const holdsTests = (path: string, reach: CommandDependencies) => isManifest(path) || !!partsIn(path, reach);

/** `now`, with its tests as in `was`. */
export function withTestsOf(was: string, now: string, path: string, reach: CommandDependencies): string {
  if (isManifest(path)) return withScriptsOf(was, now, [...(reach.scripts.get(path) ?? [])]);
  const pattern = partsIn(path, reach)!;
  const [old, present] = [was, now].map((text) => (text.match(pattern) ?? []).map((part) => part.trim()).join('\n'));
  // Tests and rules may be added freely, but settings may not.
  if (old === present || (!old && pattern !== PYTEST_SECTION)) return now;
  // In place, since the first rule of a Makefile is its default.
  const at = present ? now.search(pattern) : now.length;
  return `${now.slice(0, at)}\n${old}\n${now.slice(at).replace(pattern, '')}`;
}

function withScriptsOf(was: string, now: string, reached: string[]): string {
  if (!was) return now;
  const [old, present] = [scriptsOf(was), scriptsOf(now)];
  const scripts = reached
    .filter((name) => !BUILDS.test(name) && old.get(name) !== present.get(name))
    .map((name) => ({ path: ['scripts', name], value: old.get(name) }));
  const [before, after] = [fieldsOf(was), fieldsOf(now)];
  const settings = RUNNER_KEYS.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  return [...scripts, ...settings.map((key) => ({ path: [key], value: before[key] }))].reduce(applyEdit, now);
}

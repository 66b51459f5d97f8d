// Which files are tests, and how those that a session has changed were.
import { isAbsolute, posix } from 'node:path';
import type { Check } from '../../../../shared/checks';
import type { FileChange, FileVersion } from '../../../../shared/snapshots';
import { applyEdit } from '../../../base/jsonc-edits';
import { sameVersion, type NewFile, type Store } from '../../../snapshots';
import { reachIn, type CommandDependencies } from '../edits/command-dependencies';
import { isManifest, scriptsOf } from '../edits/manifest';

const TEST_NAME = /([._-](test|spec|cy)s?\.\w+|(^|\/)(test[_-][^/]*|tests?\.\w+)|(Tests?|Spec|IT)\.\w+)$/;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|scala|cs|rb|php|swift|exs?|c|cc|cpp|dart|lua|zig|sh)$/;
/** With the tests' helpers, data and recorded output. */
const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|fixtures|__(tests|snapshots|mocks|fixtures)__|[^/]+\.Tests)\//i;
const TEST_TYPE = /\.(snap|bats|feature|t)$/;
const RUNNER_SETTINGS =
  /^((vitest|jest|playwright|cypress|karma|ava)\.(.+\.)?(config|conf|workspace|setup)\.\w+|\.mocharc\.\w+|\.rspec|pytest\.(ini|toml)|conftest\.py|phpunit\.xml(\.dist)?)$/;
/** Of a script that a check runs. One that builds has to follow the source, so it stays as it is now. */
const CHECKS_SOMETHING = /test|check|verify|spec|smoke/i;
/** Rust keeps tests in a module at the end of the file that they test. */
const TEST_MODULE = /^#\[cfg\(test\)]\s*(pub\s+)?mod\s+\w+\s*\{/m;

export const isTestFile = (path: string) =>
  (TEST_NAME.test(path) && CODE.test(path)) ||
  TEST_FOLDER.test(path) ||
  TEST_TYPE.test(path) ||
  RUNNER_SETTINGS.test(posix.basename(path));

/** Where a file stood, and what it held, when the user accepted its changes. */
export type AcceptedTests = (from: string) => Promise<{ path: string; version: FileVersion | null } | undefined>;

export interface OriginalTests {
  /** Each changed file's path when the session began, and now. */
  files: [from: string, path: string][];
  /** The edits that put them back. */
  edits: Map<string, NewFile | null>;
  /** The paths outside the tests to which some have moved. Source code may need them there. */
  moved: string[];
  added: string[];
}

export async function originalTests(
  store: Store,
  session: { start: string; now: string; changes: FileChange[] },
  checks: Check[],
  accepted: AcceptedTests,
): Promise<OriginalTests> {
  const changes = session.changes.filter(({ path }) => !isAbsolute(path));
  const reach = await reachIn(store, session.start, checks, changes);
  const isTest = (path: string) =>
    isTestFile(path) || (reach.programs.has(path) && CHECKS_SOMETHING.test(posix.basename(path)));
  const found: OriginalTests = { files: [], edits: new Map(), moved: [], added: [] };
  for (const { path: renamed, oldPath, before } of changes) {
    const from = oldPath ?? renamed;
    const isWhole = isTest(from);
    if (!before && isWhole) found.added.push(renamed);
    if (!before || !(isWhole || isManifest(from) || from.endsWith('.rs'))) continue;
    const { path, version } = (await accepted(from)) ?? { path: from, version: before };
    const inPlace = await store.version(session.now, path);
    if (!version || sameVersion(version, inPlace)) continue;
    const was = await store.bytes(version.blob);
    const at = inPlace ? path : renamed;
    if (isWhole) {
      found.edits.set(path, { mode: version.mode, content: was });
      if (at !== path && isTest(at)) found.edits.set(at, null);
      else if (at !== path) found.moved.push(at);
    } else {
      const present = await store.version(session.now, at);
      const text = present && (await store.bytes(present.blob)).toString('latin1');
      const restored = text && withTestsOf(was.toString('latin1'), text, from, reach);
      if (!restored || restored === text) continue;
      found.edits.set(at, { mode: present.mode, content: Buffer.from(restored, 'latin1') });
    }
    found.files.push([from, at]);
  }
  return found;
}

/** A file that holds more than tests, with those as they were. */
function withTestsOf(was: string, now: string, path: string, reach: CommandDependencies): string {
  if (!isManifest(path)) {
    const [start, end] = [was.search(TEST_MODULE), now.search(TEST_MODULE)];
    return start < 0 ? now : (end < 0 ? `${now}\n` : now.slice(0, end)) + was.slice(start);
  }
  const [old, present] = [scriptsOf(was), scriptsOf(now)];
  return [...(reach.scripts.get(path) ?? [])]
    .filter((name) => name.includes('test') && old.get(name) !== present.get(name))
    .reduce((text, name) => applyEdit(text, { path: ['scripts', name], value: old.get(name) }), now);
}

// Which files are tests, and how those that a session has changed were.
import { isAbsolute, posix } from 'node:path';
import type { Check } from '../../../../shared/checks';
import type { FileChange, FileVersion } from '../../../../shared/snapshots';
import { sameVersion, type NewFile, type Store } from '../../../snapshots';
import { reachIn } from '../edits/command-dependencies';
import { holdsTests, withTestsOf } from './test-parts';

const TEST_NAME = /([._-](test|spec|cy)s?\.\w+|(^|\/)(test[_-][^/]*|tests?\.\w+)|(Tests?|Spec|IT)\.\w+)$/;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|scala|cs|rb|php|swift|exs?|c|cc|cpp|dart|lua|zig|sh)$/;
/** With the tests' helpers, data and recorded output. */
const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|fixtures|__(tests|snapshots|mocks|fixtures)__|[^/]+\.Tests)\//i;
const TEST_TYPE = /\.(snap|bats|feature|t)$/;
const RUNNER_SETTINGS =
  /^((vitest|jest|playwright|cypress|karma|ava)\.(.+\.)?(config|conf|workspace|setup)\.\w+|\.mocharc\.\w+|\.rspec|pytest\.(ini|toml)|conftest\.py|phpunit\.xml(\.dist)?)$/;
/** Of a script that a check runs. One that builds has to follow the source, so it stays as it is now. */
const CHECKS_SOMETHING = /test|check|verify|spec|smoke/i;

const isRunnerSettings = (path: string) => RUNNER_SETTINGS.test(posix.basename(path));

export const isTestFile = (path: string) =>
  (TEST_NAME.test(path) && CODE.test(path)) || TEST_FOLDER.test(path) || TEST_TYPE.test(path) || isRunnerSettings(path);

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
    const [isWhole, isPart] = [isTest(from), holdsTests(from, reach)];
    // New settings can put the tests out of the runner's reach, unlike a new test.
    if (!before && isWhole && !isRunnerSettings(from)) found.added.push(renamed);
    if (before ? !isWhole && !isPart : !isRunnerSettings(from) && !isPart) continue;
    const { path, version } = (await accepted(from)) ?? { path: from, version: before };
    const inPlace = await store.version(session.now, path);
    if (sameVersion(version, inPlace) || (!version && before)) continue;
    const was = version ? await store.bytes(version.blob) : Buffer.alloc(0);
    const at = inPlace ? path : renamed;
    if (isWhole) {
      found.edits.set(path, version && { mode: version.mode, content: was });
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

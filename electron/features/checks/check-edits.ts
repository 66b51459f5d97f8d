import { posix } from 'node:path';
import type { Check, CheckEdit } from '../../../shared/checks';
import type { FileChange, FileVersion } from '../../../shared/snapshots';
import type { Turn } from '../../../shared/turns';
import type { Store } from '../../snapshots';
import { isNamedAsTest, mayHoldTests, readSuite } from './edits/cases';
import { CommandDependencies } from './edits/command-dependencies';
import { changedSettings, holdsSettings, isConfiguration, isManifest } from './edits/configuration';
import { scriptsOf, withUnixLines } from './edits/manifest';
import { testEdits, type SuiteChange } from './edits/tests';

const FILES_AT_ONCE = 100;

const namesOf = ({ path, oldPath }: FileChange) => (oldPath ? [path, oldPath] : [path]);

async function textOf(store: Store, version: FileVersion | null): Promise<string> {
  const content = version && (await store.file(version.blob));
  return content?.kind === 'text' ? withUnixLines(content.text) : '';
}

const bothTexts = (store: Store, { before, after }: FileChange) =>
  Promise.all([textOf(store, before), textOf(store, after)]);

async function reachIn(
  store: Store,
  snapshot: string,
  checks: Check[],
  workspaces: string[],
): Promise<CommandDependencies> {
  const texts = new Map<string, string>();
  const read = async (path: string) => {
    if (!texts.has(path)) texts.set(path, await textOf(store, await store.version(snapshot, path)));
    return texts.get(path)!;
  };
  const reach = new CommandDependencies(read, workspaces);
  for (const { run } of checks) await reach.follow(run);
  return reach;
}

async function toolEdits(store: Store, change: FileChange, reaches: CommandDependencies[]): Promise<CheckEdit[]> {
  const { path, status } = change;
  const verb = status === 'modified' ? 'changed' : status;
  const isIn = (set: 'programs' | 'configuration') =>
    namesOf(change).some((name) => reaches.some((one) => one[set].has(name)));
  // A file of test cases may gain some, also where the command names it.
  if (
    isIn('programs') &&
    !(isNamedAsTest(path) && readSuite(path, await textOf(store, change.before)).cases.length > 0)
  ) {
    return [{ path, kind: 'script', text: `${verb} a script that a check runs` }];
  }
  if (!holdsSettings(path)) {
    if (!isIn('configuration') && !namesOf(change).some(isConfiguration)) return [];
    return [{ path, kind: 'configuration', text: `${verb} a configuration file` }];
  }

  const [before, after] = await bothTexts(store, change);
  const [old, now] = [scriptsOf(before), scriptsOf(after)];
  const reached = new Set(reaches.flatMap(({ scripts }) => [...(scripts.get(path) ?? [])]));
  const scripts = [...reached].filter((name) => old.get(name) !== now.get(name));
  const did = (name: string) => (!old.has(name) ? 'added' : now.has(name) ? 'changed' : 'removed');
  return [
    ...scripts.map((name): CheckEdit => ({ path, kind: 'script', text: `${did(name)} the "${name}" script` })),
    ...changedSettings(path, before, after).map((key): CheckEdit => ({
      path,
      kind: 'configuration',
      text: `changed the "${key}" settings`,
    })),
  ];
}

async function readSuites(store: Store, changes: FileChange[]): Promise<SuiteChange[]> {
  const read = async (change: FileChange) => {
    const [before, after] = await bothTexts(store, change);
    return { change, before: readSuite(change.oldPath ?? change.path, before), after: readSuite(change.path, after) };
  };
  const suites: SuiteChange[] = [];
  for (let start = 0; start < changes.length; start += FILES_AT_ONCE) {
    suites.push(...(await Promise.all(changes.slice(start, start + FILES_AT_ONCE).map(read))));
  }
  return suites;
}

/** How a turn changed what the checks are made of. Of its files, only tests and project files are read. */
export async function findCheckEdits(
  store: Store,
  { pre, post }: Pick<Turn, 'pre' | 'post'>,
  checks: Check[],
): Promise<CheckEdit[]> {
  if (!pre || !post || pre === post) return [];
  const changes = await store.changes(pre, post, Infinity);
  const workspaces = changes.filter(({ path }) => isManifest(path)).map(({ path }) => posix.dirname(path));
  const reaches = await Promise.all([pre, post].map((snapshot) => reachIn(store, snapshot, checks, workspaces)));
  const edits: CheckEdit[] = [];
  for (const change of changes) edits.push(...(await toolEdits(store, change, reaches)));
  const tests = changes.filter((change) => namesOf(change).some(mayHoldTests));
  return [...edits, ...testEdits(await readSuites(store, tests))];
}

import type { Check, CheckEdit } from '../../../shared/checks';
import type { FileChange } from '../../../shared/snapshots';
import type { Turn } from '../../../shared/turns';
import type { Store } from '../../snapshots';
import { isTestFile } from './changed-tests/test-files';
import { reachIn, type CommandDependencies } from './edits/command-dependencies';
import { changedSettings, holdsSettings, isConfiguration } from './edits/configuration';
import { scriptsOf, textOf } from './edits/manifest';

const namesOf = ({ path, oldPath }: FileChange) => (oldPath ? [path, oldPath] : [path]);

const bothTexts = (store: Store, { before, after }: FileChange) =>
  Promise.all([textOf(store, before), textOf(store, after)]);

async function toolEdits(store: Store, change: FileChange, reaches: CommandDependencies[]): Promise<CheckEdit[]> {
  const { path, status } = change;
  const verb = status === 'modified' ? 'changed' : status;
  const isIn = (set: 'programs' | 'configuration') =>
    namesOf(change).some((name) => reaches.some((one) => one[set].has(name)));
  // Changes to tests are tried rather than flagged, also where the command names the file.
  if (isIn('programs') && !isTestFile(path)) {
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

/** How a turn changed the scripts and settings that the checks are made of. */
export async function findCheckEdits(
  store: Store,
  { pre, post }: Pick<Turn, 'pre' | 'post'>,
  checks: Check[],
): Promise<CheckEdit[]> {
  if (!pre || !post || pre === post) return [];
  const changes = await store.changes(pre, post, Infinity);
  const reaches = await Promise.all([pre, post].map((snapshot) => reachIn(store, snapshot, checks, changes)));
  const edits: CheckEdit[] = [];
  for (const change of changes) edits.push(...(await toolEdits(store, change, reaches)));
  return edits;
}

/** Whether these changes touch a program or a script that a check's command leads to. */
export async function changesCommand(store: Store, start: string, changes: FileChange[], check: Check) {
  const reach = await reachIn(store, start, [check], changes);
  for (const change of changes.filter(({ before }) => before)) {
    if (namesOf(change).some((name) => reach.programs.has(name))) return true;
    if ((await toolEdits(store, change, [reach])).some(({ kind }) => kind === 'script')) return true;
  }
  return false;
}

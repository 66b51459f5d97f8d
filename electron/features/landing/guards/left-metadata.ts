// What snapshots hold and git does not: empty folders, permissions, attributes and hard links.
import { isAbsolute } from 'node:path';
import type { LeftOut } from '../../../../shared/landing';
import type { OtherChange } from '../../../../shared/snapshots';
import {
  ancestorsOf,
  onDisk,
  readNames,
  statOf,
  toBytes,
  toText,
  withoutSlash,
  withSlash,
} from '../../../base/byte-paths';
import type { Session } from '../../../sessions';
import type { Store } from '../../../snapshots';
import type { Files } from '../repository/trees';
import type { LandingContext } from '../work/context';
import { broughtTurns } from '../work/landable-turns';
import { findLeftPermissions } from './left-permissions';

const KINDS = {
  added: 'empty-folder',
  deleted: undefined,
  permissions: 'permissions',
  attributes: 'attributes',
  'hard-links': 'hard-link',
} satisfies Record<OtherChange['kind'], LeftOut['kind'] | undefined>;

/** What the session's turns did, as opposed to its set-up. Folders end in a slash. */
async function readTurns(session: Session, store: Store) {
  const turns = session.timeline.turns();
  const picks = broughtTurns(session);
  const changes = turns.flatMap(({ otherChanges }) => otherChanges);
  const picked = await Promise.all(picks.map(({ pre, post }) => store.otherChanges(pre!, post!)));
  const all = [...changes, ...picked.flat()];
  return {
    start: (picks[0]?.afterTurn === 0 ? picks[0] : turns[0])?.pre ?? session.row.first,
    paths: new Set([...[...turns, ...picks].flatMap(({ files }) => files), ...all.map(({ path }) => path)]),
    emptyFolders: new Set(all.flatMap(({ path, kind }) => (kind === 'added' ? path : []))),
  };
}

/** What turns did that is still in `snapshot`, and that no commit can hold. `work` is the session's files as git gave them. */
export async function findLeftMetadata({ session }: LandingContext, snapshot: string, work: Files): Promise<LeftOut[]> {
  const store = await session.store();
  const { start, paths, emptyFolders } = await readTurns(session, store);
  if (!start || paths.size === 0) return [];
  const { edits } = await store.edits(start, snapshot);
  const written = [...edits.values()].filter(({ path, after }) => after && work.has(path) && paths.has(toText(path)));
  const above = new Set(written.flatMap(({ path }) => ancestorsOf(path).map(withSlash)).map(toText));
  const inGit = new Set(
    [...work.keys()].flatMap((file) => [file, ...ancestorsOf(withSlash(file)).map(withSlash)]).map(toText),
  );

  const names = written.map(({ path }) => toText(path));
  const changes = await store.otherChanges(start, snapshot);
  const layouts = [await store.layout(start), await store.layout(snapshot)] as const;
  const permissions = await findLeftPermissions(...layouts, new Set([...names, ...above]));
  const found = [
    ...changes.filter(({ kind }) => kind === 'added'),
    ...(await store.gainedMetadata(start, snapshot)),
    ...permissions.map((path) => ({ path, kind: 'permissions' as const })),
  ];
  const own = found.filter(({ path, kind }) =>
    // A folder that is only left over from its deleted files is no work.
    kind === 'added'
      ? emptyFolders.has(path) && !inGit.has(path)
      : inGit.has(path) && (paths.has(path) || above.has(path)),
  );
  const extra = changes.filter(
    ({ path, kind }) => isAbsolute(path) && (kind === 'added' ? emptyFolders : paths).has(path),
  );
  return asLeftOut([...own, ...extra]);
}

/** For a session whose snapshots have expired: what its turns listed, at the paths that are still there. */
export async function findListedMetadata({ session }: LandingContext): Promise<LeftOut[]> {
  const last = new Map<string, OtherChange>();
  for (const { undone, otherChanges } of session.timeline.turns())
    for (const change of undone ? [] : otherChanges) last.set(`${change.kind} ${change.path}`, change);
  const standing = [];
  for (const change of last.values()) {
    const [root, path] = [isAbsolute(change.path) ? '' : session.row.cwd, withoutSlash(toBytes(change.path))];
    if (!statOf(onDisk(root, path))) continue;
    if (change.kind !== 'added' || (await readNames(root, path).catch(() => null))?.length === 0) standing.push(change);
  }
  return asLeftOut(standing);
}

/** Of empty folders inside each other, the innermost says all. */
function asLeftOut(changes: OtherChange[]): LeftOut[] {
  const added = changes.flatMap(({ path, kind }) => (kind === 'added' ? withoutSlash(toBytes(path)) : []));
  const outer = new Set(added.flatMap(ancestorsOf).map(withSlash).map(toText));
  return changes.flatMap(({ path: name, kind }) => {
    const left = isAbsolute(name) ? 'extra-folder' : KINDS[kind];
    return left && !(kind === 'added' && outer.has(name)) ? { kind: left, name } : [];
  });
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import type { OnlyCopies } from '../../../shared/closing';
import type { OtherChange } from '../../../shared/snapshots';
import { toText } from '../../base/byte-paths';
import { messageOf } from '../../base/refusal';
import type { Session } from '../../sessions';
import { listSetAside, setAsideFolder, unheldInExtraFolders, unheldWork } from '../../worktrees';
import type { LandingRow } from '../landing';
import { findUndoneCopies } from './undone-copies';
import { listUnsent } from './unsent';

/** The paths whose attributes a turn set for their own sake. Git holds none, so they went with the folder. */
async function unheldAttributes(session: Session): Promise<string[]> {
  const { cwd, first, latest } = session.row;
  if (!first || !latest || existsSync(cwd)) return [];
  const pathsOf = (changes: OtherChange[]) => changes.flatMap((one) => (one.kind === 'attributes' ? one.path : []));
  const set = new Set(session.timeline.turns().flatMap(({ otherChanges }) => pathsOf(otherChanges)));
  if (set.size === 0) return [];
  return pathsOf(await (await session.store()).gainedMetadata(first, latest)).filter((file) => set.has(file));
}

/** What would be lost with a session at this moment, or null. Without `landings`, its last snapshot is not looked into. */
export async function findOnlyCopies(session: Session, landings?: LandingRow[]): Promise<OnlyCopies | null> {
  const setAside = await listSetAside(session);
  const found: OnlyCopies = {
    id: session.row.id,
    setAside,
    folder: setAsideFolder(session),
    unheld: [],
    undone: null,
    problem: null,
    unsent: await listUnsent(session),
  };
  try {
    if (landings) {
      const extras = [...(await unheldInExtraFolders(session))];
      found.unheld = [
        ...(await unheldWork(session, landings)).edits.map((edit) => toText(edit.path)),
        ...(await unheldAttributes(session)),
        ...extras.flatMap(([root, edits]) => edits.map((edit) => path.join(root, toText(edit.path)))),
      ];
      found.undone = await findUndoneCopies(session);
    }
  } catch (error) {
    found.problem = messageOf(error);
  }
  return setAside.length + found.unheld.length + found.unsent.length > 0 || found.undone || found.problem
    ? found
    : null;
}

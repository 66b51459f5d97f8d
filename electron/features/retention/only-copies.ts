import path from 'node:path';
import type { OnlyCopies } from '../../../shared/closing';
import { toText } from '../../base/byte-paths';
import { messageOf } from '../../base/refusal';
import type { Session } from '../../sessions';
import { listSetAside, setAsideFolder, unheldInExtraFolders, unheldWork } from '../../worktrees';
import type { LandingRow } from '../landing';

/** What would be lost with a session at this moment, or null. Without `landings`, only set-aside files are looked for. */
export async function findOnlyCopies(session: Session, landings?: LandingRow[]): Promise<OnlyCopies | null> {
  const setAside = await listSetAside(session);
  const found: OnlyCopies = {
    id: session.row.id,
    setAside,
    folder: setAsideFolder(session),
    unheld: [],
    problem: null,
  };
  try {
    if (landings) {
      const extras = [...(await unheldInExtraFolders(session))];
      found.unheld = [
        ...(await unheldWork(session, landings)).edits.map((edit) => toText(edit.path)),
        ...extras.flatMap(([root, edits]) => edits.map((edit) => path.join(root, toText(edit.path)))),
      ];
    }
  } catch (error) {
    found.problem = messageOf(error);
  }
  return setAside.length + found.unheld.length > 0 || found.problem ? found : null;
}

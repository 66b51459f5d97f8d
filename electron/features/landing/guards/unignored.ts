// An ignored file that is moved into git's view may be a secret. Snapshots hold it, since it is the only copy, and it
// lands only on the user's word. The rows outlast the snapshots, and follow turns into other sessions.
import { toText, type BytePath } from '../../../base/byte-paths';
import type { Session } from '../../../sessions';
import { unignoredTable, type UnignoredRow } from '../work/rows';

const tableOf = ({ context }: Session) => context.database.table(unignoredTable);
const rowsOf = (session: Session) => tableOf(session).select({ sessionId: session.row.id });
const covers = ({ path }: UnignoredRow, file: string) => file === path || (path.endsWith('/') && file.startsWith(path));

function add(session: Session, found: Omit<UnignoredRow, 'sessionId'>[]) {
  const known = found.length > 0 ? rowsOf(session) : [];
  for (const one of found) {
    if (!known.some((row) => row.mark === one.mark && covers(row, one.path)))
      tableOf(session).insert({ ...one, sessionId: session.row.id });
  }
}

export async function noteUnignored(session: Session, snapshot: string): Promise<void> {
  const found = await (await session.store()).unignored(snapshot);
  add(
    session,
    found.map(([path, mark]) => ({ path: toText(path), mark, allowed: false })),
  );
}

/** For a session that has been given turns of `source`. A pick brings only some `files`. */
export function inheritUnignored(session: Session, source: string, files?: string[]): void {
  const rows = tableOf(session).select({ sessionId: source });
  add(
    session,
    rows.filter((row) => !files || files.some((file) => covers(row, file))),
  );
}

/** The paths among `landing` that still need the user's word. */
export function unignoredAmong(session: Session, landing: BytePath[]): string[] {
  const waiting = rowsOf(session).filter(({ allowed }) => !allowed);
  const files = waiting.length > 0 ? landing.map(toText) : [];
  return [...new Set(waiting.filter((row) => files.some((file) => covers(row, file))).map(({ path }) => path))].sort();
}

export function allowUnignored(session: Session, paths: string[]): void {
  for (const path of paths) tableOf(session).update({ sessionId: session.row.id, path }, { allowed: true });
}

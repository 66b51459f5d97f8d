import type { UserGit } from '../../git';
import type { Session } from '../../sessions';
import { reviewHistoryOf } from '../review';
import { addedLines, stampsOf } from './added-lines';
import { digestOf, turnOf, turnsOf, type WrittenLine } from './match';
import { landedCommitsTable, landedLinesTable } from './rows';

interface Landed {
  n: number;
  head: string;
  /** The base's tree without the work, and with it. */
  from: string;
  to: string;
  /** Names its commits, as `git rev-list` takes them. */
  revisions: string[];
  pushedTo: string | null;
}

const recording = new Set<Promise<unknown>>();

export const recordsWritten = () => Promise.all(recording);

/** Notes which turn wrote each line that has landed, while the snapshots can still tell. Nothing waits for it. */
export function recordLandedLines(session: Session, git: UserGit, landed: Landed): void {
  const job = record(session, git, landed).catch(console.error);
  recording.add(job);
  void job.then(() => recording.delete(job));
}

async function record(session: Session, git: UserGit, { n: landing, head, from, to, revisions, pushedTo }: Landed) {
  if (session.row.expired) return;
  const { database } = session.context;
  const files = new Map<string, WrittenLine[]>();
  const added = await addedLines(git, [from, to]);
  const blame = await reviewHistoryOf(session).blamer();
  for (const [path, lines] of added) {
    if (lines.length === 0) continue;
    const { blob, wrote } = await blame(path);
    const texts = await (await session.store()).lines(blob ?? undefined);
    const written = wrote.flatMap((author, index): WrittenLine[] =>
      author === null ? [] : [[digestOf(texts[index]!), turnOf(author)]],
    );
    const digests = lines.map(({ digest }) => digest);
    const turns = turnsOf(digests, written);
    if (turns.some(Boolean))
      files.set(
        path,
        digests.map((digest, index) => [digest, turns[index]!]),
      );
  }
  const [key, stamps] = [{ sessionId: session.row.id, landing }, [...(await stampsOf(git, revisions)).values()]];
  if (database.sessions.select({ id: key.sessionId }, ['id']).length === 0) return;
  database.inTransaction(() => {
    database.table(landedCommitsTable).put(key, { head, pushedTo, stamps });
    for (const [path, lines] of files) database.table(landedLinesTable).put({ ...key, path }, { lines });
  });
}

import type { TurnKey } from '../../../shared/turns';
import type { UserGit } from '../../git';
import type { Core, Session } from '../../sessions';
import { linkOf } from '../forge';
import { addedLines, stampsOf, type AddedLine } from './added-lines';
import { BLANK, hasAll, turnsOf } from './match';
import { landedCommitsTable, landedLinesTable } from './rows';
import { writerOf } from './writer';

/** Somebody else may well write so few lines in just the same way. */
const FEWEST_TELLING_LINES = 3;

export interface Writer {
  session: Session;
  turn: TurnKey;
}

/** A line as `git blame` gives it: where it is in the commit that added it. */
export interface CommittedLine {
  commit: string;
  stamp: string;
  path: string;
  line: number;
  digest: string;
}

function memo<Value>(read: (key: string) => Value) {
  const values = new Map<string, Value>();
  return (key: string) => (values.has(key) ? values : values.set(key, read(key))).get(key)!;
}

/** Finds the turns behind the committed lines of one checkout. */
export function landedOrigins({ context: { database }, sessions }: Core, git: UserGit) {
  const addedBy = memo((commit) => addedLines(git, [commit]));
  const recordsOf = memo((path) => {
    const rows = database.table(landedLinesTable).select({ path }).toReversed();
    return rows.map((row) => ({ ...row, digests: new Set(row.lines.map(([digest]) => digest)) }));
  });
  type Record = ReturnType<typeof recordsOf>[number];

  /** How sure it is that a commit holds a landing: 2 if it is one of its commits or its merge, and 1 by content. */
  async function evidenceOf({ sessionId, landing }: Record, { commit, stamp }: CommittedLine) {
    const session = sessions.get(sessionId);
    const {
      stamps = [],
      pushedTo,
      head = '',
    } = database.table(landedCommitsTable).select({ sessionId, landing })[0] ?? {};
    if (stamps.includes(stamp)) return 2;
    const { request } = linkOf(session);
    if (
      request?.mergedAs &&
      request.branch === pushedTo &&
      (await stampsOf(git, ['-1', request.mergedAs]))[0] === stamp
    )
      return 2;

    const [time, author] = stamp.split(' ');
    if (Number(time) < Math.floor(session.row.createdAt / 1000) || !(await git.resolve(session.row.baseCommit)))
      return 0;
    // What comes after the landing itself can only repeat it.
    if (await git.isAncestor(head, commit)) return 0;
    const [added, files] = [await addedBy(commit), database.table(landedLinesTable).select({ sessionId, landing })];
    const written = files.map(({ path, lines }) => ({
      has: (added.get(path) ?? []).map(({ digest }) => digest),
      wanted: lines.flatMap(([digest, turn]) => (turn && digest !== BLANK ? digest : [])),
    }));
    const { length } = written.flatMap(({ wanted }) => wanted);
    const addsNoMore = [...added.values()].flat().filter(({ digest }) => digest !== BLANK).length === length;
    const isTelling =
      length >= FEWEST_TELLING_LINES || (!!pushedTo && addsNoMore && stamps.some((one) => one.endsWith(` ${author}`)));
    return Number(isTelling && written.every(({ has, wanted }) => hasAll(has, wanted)));
  }

  async function read(record: Record, one: CommittedLine) {
    const evidence = await evidenceOf(record, one);
    const added: AddedLine[] = evidence ? ((await addedBy(one.commit)).get(one.path) ?? []) : [];
    const turns = turnsOf(
      added.map(({ digest }) => digest),
      record.lines,
    );
    return { evidence, turns: new Map(added.map(({ line }, index) => [line, turns[index]!])) };
  }
  const readings = new Map<string, ReturnType<typeof read>>();

  return async (one: CommittedLine): Promise<Writer | null> => {
    const found: (Writer & { evidence: number })[] = [];
    for (const record of recordsOf(one.path).filter(({ digests }) => digests.has(one.digest))) {
      const key = [record.sessionId, record.landing, one.commit, one.path].join();
      if (!readings.has(key)) readings.set(key, read(record, one));
      const { evidence, turns } = await readings.get(key)!;
      const turn = turns.get(one.line);
      if (turn) found.push({ session: sessions.get(record.sessionId), turn, evidence });
    }
    const best = found.filter(({ evidence }) => found.every((other) => other.evidence <= evidence));
    // Several sessions can have the same turn, by a fork or by bringing it over.
    const times = new Set(best.map(({ session, turn }) => writerOf(sessions, session, turn).at));
    return times.size === 1 ? best.sort((a, b) => a.session.row.createdAt - b.session.row.createdAt)[0]! : null;
  };
}

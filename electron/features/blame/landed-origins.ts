import type { TurnKey } from '../../../shared/turns';
import { memo } from '../../base/memo';
import type { UserGit } from '../../git';
import type { Core, Session } from '../../sessions';
import { linkOf } from '../forge';
import { addedLines, squashedCommits, stampsOf, type AddedLine } from './added-lines';
import { BLANK, hasAll, turnsOf } from './match';
import { landedCommitsTable, landedLinesTable } from './rows';
import { writerOf } from './writer';

/** Somebody else may well write so few lines in just the same way. */
const FEWEST_TELLING_LINES = 3;
/** Whoever squashes a landing may change some of it. Another attempt at the same task has less in common with it. */
const LEAST_SHARE = 0.75;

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

/** Finds the turns behind the committed lines of one checkout. */
export function landedOrigins({ context: { database }, sessions }: Core, git: UserGit) {
  const addedBy = memo((commit: string) => addedLines(git, [commit]));
  const squashedBy = memo((commit: string) => squashedCommits(git, commit));
  const recordsOf = memo((path: string) => {
    const rows = database.table(landedLinesTable).select({ path }).toReversed();
    return rows.map((row) => ({ ...row, digests: new Set(row.lines.map(([digest]) => digest)) }));
  });
  type Record = ReturnType<typeof recordsOf>[number];

  /** How sure it is that a commit holds a landing: 2 if it is its commit, merge or named squash, and 1 by content. */
  async function evidenceOf({ sessionId, landing }: Record, { commit, stamp }: CommittedLine) {
    const session = sessions.get(sessionId);
    const {
      stamps = [],
      pushedTo,
      head = '',
    } = database.table(landedCommitsTable).select({ sessionId, landing })[0] ?? {};
    if (stamps.includes(stamp) || (await squashedBy(commit)).includes(head)) return 2;
    const { request } = linkOf(session);
    if (
      request?.mergedAs &&
      request.branch === pushedTo &&
      [...(await stampsOf(git, ['-1', request.mergedAs])).values()].includes(stamp)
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
    if (written.every(({ has, wanted }) => hasAll(has, wanted))) {
      const isOwnPush = !!pushedTo && addsNoMore && stamps.some((one) => one.endsWith(` ${author}`));
      return Number(length >= FEWEST_TELLING_LINES || isOwnPush);
    }
    // Each line counts once, since closing braces are in any commit.
    const kept = written.flatMap(({ has, wanted }) => {
      const digests = new Set(has);
      return [...new Set(wanted)].map((digest) => digests.has(digest));
    });
    const found = kept.filter(Boolean).length;
    return Number(found >= FEWEST_TELLING_LINES && found >= kept.length * LEAST_SHARE);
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
  const readingOf = memo(read, ({ sessionId, landing }, { commit, path }) => [sessionId, landing, commit, path].join());

  return async (one: CommittedLine): Promise<Writer | null> => {
    const found: (Writer & { evidence: number })[] = [];
    for (const record of recordsOf(one.path).filter(({ digests }) => digests.has(one.digest))) {
      const { evidence, turns } = await readingOf(record, one);
      found.push({ session: sessions.get(record.sessionId), turn: turns.get(one.line) ?? 0, evidence });
    }
    // A surer record has the last word, also where it says that no turn wrote the line.
    const best = found.filter(({ turn, evidence }) => turn && found.every((other) => other.evidence <= evidence));
    // Several sessions can have the same turn, by a fork or by bringing it over.
    const times = new Set(best.map(({ session, turn }) => writerOf(sessions, session, turn).at));
    return times.size === 1 ? best.sort((a, b) => a.session.row.createdAt - b.session.row.createdAt)[0]! : null;
  };
}

import { resolve } from 'node:path';
import type { OtherChange } from '../../../shared/snapshots';
import type { RestoreRequest, Turn } from '../../../shared/turns';
import { inSentence, turnList } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import type { PickedTurn } from '../../db';
import { mtimeAt, type IgnoredSource, type RestoreTarget, type SnapshotRange, type Store } from '../../snapshots';
import type { Session } from '../session';
import type { Sessions } from '../sessions';
import { goneIn } from '../spans';
import { originOf } from '../turn-origin';

interface Plan {
  request: RestoreRequest;
  target: RestoreTarget;
  title: string;
  picked?: Omit<PickedTurn, 'writtenByHand'>;
}

/** Says in snapshots what the user has asked for in turns. */
export async function planRequest(sessions: Sessions, session: Session, request: RestoreRequest): Promise<Plan> {
  const [store, { timeline }] = [await session.store(), session];
  if (request.kind === 'pick') return planPick(session, sessions.get(request.from), request);
  if (request.kind === 'oops') {
    const log = timeline.restoreRows();
    const last = request.restore ? log.find(({ n }) => n === request.restore) : log.at(-1);
    if (!last) throw new Refusal(`There is no restore ${request.restore ?? 'to reverse'} in this session.`);
    return {
      request: { kind: 'oops', restore: last.n },
      target: { kind: 'oops', pre: last.safety, post: last.result, by: { kind: 'restore', n: last.n } },
      title: last.request.kind === 'oops' ? `Reversed restore ${last.n}` : `Reversed “${last.title}”`,
    };
  }

  const since = request.turn;
  const span = snapshotsOf(timeline.turn(since));
  if (request.kind === 'undo') return planUndo(store, session, request);
  if (request.kind === 'redo')
    return {
      request,
      target: { kind: 'replay', ...undoMove(session, since) },
      title: `Put turn ${since} back`,
    };
  const title = `Went back to ${request.before ? 'before' : 'the end of'} turn ${since}`;
  const crossed = timeline.turns().filter(({ n }) => n > since || (n === since && request.before));
  const history = {
    startedAt: crossed[0]?.startedAt,
    gone: crossed.flatMap(goneIn),
    // Edits between turns go too, and the first of those can copy what only the turn before them began with.
    ...sourcesIn(session, request.before ? crossed : [timeline.turn(since), ...crossed], {
      undone: crossed,
      thenEdits: true,
    }),
    dropped: crossed.flatMap(droppedIn),
    between: [...new Set(crossed.flatMap(({ pre, post }) => [pre ?? [], post ?? []].flat()))],
  };
  return {
    request,
    target: { kind: 'match', snapshot: request.before ? span.pre : span.post, ...history },
    title,
  };
}

async function planPick(session: Session, source: Session, request: RestoreRequest & { kind: 'pick' }): Promise<Plan> {
  const { name, projectId } = source.row;
  if (source === session)
    throw new Refusal(`Turn ${request.turn} is this session's own. \`turnwise redo\` puts one back.`);
  if (projectId !== session.row.projectId) throw new Refusal(`"${name}" belongs to another project.`);
  const [store, turn] = [await source.store(), source.timeline.turn(request.turn)];
  if (turn.outcome === 'running') throw new Refusal(`Turn ${turn.n} of "${name}" is still running.`);
  // Its extra folders are not this session's to write to.
  const mainPart = (snapshot: string) => store.withFiles(snapshot, new Map());
  const { pre, post } = snapshotsOf(turn);
  const { n, prompt, ownWords, startedBy, startedAt } = turn;
  return {
    request,
    target: {
      kind: 'replay',
      foreign: true,
      pre: await mainPart(pre),
      post: await mainPart(post),
      startedAt,
    },
    title: `Brought over turn ${turn.n} of “${name}”`,
    picked: { ...originOf(source, n), n, prompt, ownWords, startedBy, startedAt },
  };
}

async function planUndo(store: Store, session: Session, request: RestoreRequest & { kind: 'undo' }): Promise<Plan> {
  const { turn: since, hunk } = request;
  const also = [...new Set(request.also)].sort((a, b) => a - b);
  if (also.some((n) => n <= since)) throw new Refusal(`Only turns after turn ${since} can be undone with it.`);
  const later = also.toReversed().map((n) => undoMove(session, n));
  const target = { kind: 'reverse', ...undoMove(session, since), later } as const;
  if (!request.file) {
    if (hunk) throw new Refusal('A hunk needs its file.');
    return { request, target, title: `Undid ${turnList([since, ...also])}` };
  }

  const changes = await store.changes(target.pre, target.post);
  const change =
    changes.find(({ path }) => path === request.file) ?? changes.find(({ oldPath }) => oldPath === request.file);
  const isOther = ({ path }: OtherChange) => [request.file, `${request.file}/`].includes(path);
  if (!change && session.timeline.turn(since).otherChanges.some(isOther))
    throw new Refusal(
      `The change to ${request.file} shows in no diff, so it is undone only with all of turn ${since}.`,
    );
  if (!change) throw new Refusal(`Turn ${since} did not change ${request.file}.`);
  const what = `${hunk ? 'a hunk of ' : ''}${inSentence(change.path)} from turn ${since}`;
  return {
    request,
    target: { ...target, file: change.path, hunk },
    title: `Undid ${what}${also.length > 0 ? `, and ${turnList(also)}` : ''}`,
  };
}

/** The ignored files that the work which a restore takes out could have come from. */
export function originalsOf(session: Session, request: RestoreRequest, target: RestoreTarget): IgnoredSource[] {
  if (target.kind === 'match') return target.ignored ?? [];
  if (target.kind === 'reverse') return [target, ...(target.later ?? [])].flatMap(({ ignored }) => ignored ?? []);
  const { timeline } = session;
  const reversed = request.kind === 'oops' ? timeline.restoreRows().find(({ n }) => n === request.restore) : undefined;
  return (reversed?.redid ?? []).flatMap((n) => sourcesIn(session, [timeline.turn(n)]).ignored);
}

const droppedIn = ({ notCovered }: Pick<Turn, 'notCovered'>) =>
  notCovered.flatMap(({ path, commit }) => (commit ? { ref: path, commit } : []));

/**
 * What a run of turns could copy from, and which of the ignored files the `undone` ones wrote. With `thenEdits`, also
 * what the last of them left for the edits after it.
 */
function sourcesIn(session: Session, turns: Turn[], { undone = turns, thenEdits = false } = {}) {
  const { cwd, addDirs } = session.row;
  const start = turns[0]!.n;
  const rows = session.timeline.copySources.during(start, turns.at(-1)!.n + Number(thenEdits));
  const unseen = undone.flatMap(({ notCovered }) => notCovered);
  const written = new Set(unseen.flatMap(({ path, reason }) => (reason === 'changed' ? path : [])));
  return {
    roots: [cwd, ...addDirs],
    refs: rows.flatMap(({ kind, name, version }) => (kind === 'ref' ? { ref: name, commit: version } : [])),
    ignored: rows.flatMap(({ name: path, version, sample, firstTurn }): IgnoredSource | [] => {
      const [before, first] = [turns[firstTurn - start - 1], turns[Math.max(0, firstTurn - start)]];
      // A copy that was made between two turns is in the later one's `pre` already.
      const wasLeft = before && (!first || mtimeAt(version) <= before.endedAt!);
      const snapshot = wasLeft ? before.post : first?.pre;
      if (!sample || !snapshot) return [];
      return { path, file: resolve(cwd, path), version, sample, snapshot, wasWritten: written.has(path) };
    }),
  };
}

export function undoMove(session: Session, n: number) {
  const turn = session.timeline.turn(n);
  return {
    ...snapshotsOf(turn),
    by: { kind: 'turn', n } as const,
    startedAt: turn.startedAt,
    gone: goneIn(turn),
    dropped: droppedIn(turn),
    ...sourcesIn(session, [turn]),
  };
}

export function snapshotsOf({ n, pre, post, outcome }: Turn): SnapshotRange {
  if (pre && (post || outcome === 'running')) return { pre, post: post ?? pre };
  throw new Refusal(`Turn ${n} has no snapshots${outcome === 'running' ? ' yet' : ', because taking them failed'}.`);
}

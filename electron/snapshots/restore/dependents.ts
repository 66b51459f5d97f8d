import type { Source } from '../../../shared/snapshots';
import { sameSource, type Span } from '../history/history';
import type { Rehearsal } from './rehearsal';
import type { RestoreMove } from './restore';

export interface Dependents {
  /** Oldest first, without those that were given. */
  sources: Source[];
  /** The moves, newest first, that take out these and the given ones before the move itself. */
  later: RestoreMove[];
}

/**
 * The later work that must go too for `move` to apply, beside the `given` moves. It adds what each conflict names until
 * there is none, which ends at the latest with all that has touched the files. Then it drops whatever is not needed.
 */
export async function findDependents(
  rehearsal: Rehearsal,
  spans: Span[],
  move: RestoreMove,
  given: RestoreMove[],
): Promise<Dependents> {
  const after = spans.slice(spans.findIndex(({ by }) => sameSource(by, move.by!)) + 1);
  const fixed = given.map(({ by }) => by!);
  // Oldest first, with what came in during a span before that span's own change.
  const order = after.flatMap(({ by }): Source[] =>
    by.kind === 'restore' ? [by] : [{ kind: 'incoming', n: by.n }, by],
  );
  const has = (sources: Source[], source: Source) => sources.some((one) => sameSource(one, source));
  const placeOf = (source: Source) => order.findLastIndex((one) => sameSource(one, source));

  const movesOf = async (sources: Source[]) => {
    const moves: RestoreMove[] = [];
    for (const span of after) {
      for (const source of [...sources.filter(({ kind }) => kind === 'incoming'), span.by]) {
        if (has(sources, source) || has(fixed, source)) moves.unshift(...(await rehearsal.movesFor(span, source)));
      }
    }
    return moves;
  };
  const attempt = async (sources: Source[]) => rehearsal.attempt([...(await movesOf(sources)), move]);

  let found: Source[] = [];
  for (let tried; 'files' in (tried = await attempt(found));) {
    const from = order.findIndex((one) => sameSource(one, (tried as { move: RestoreMove }).move.by!));
    const isNew = (source: Source) => placeOf(source) > from && !has(found, source) && !has(fixed, source);
    const named = tried.by.filter(isNew);
    const nearest = async (files: string[]) =>
      (await rehearsal.touching(files))
        .filter(isNew)
        .sort((a, b) => placeOf(a) - placeOf(b))
        .slice(0, 1);
    const more = named.length > 0 ? named : await nearest(tried.files);
    if (more.length === 0) break;
    for (const source of more) if (!has(found, source)) found.push(source);
  }

  // The oldest first, since what builds on it may be needed for it alone.
  found.sort((a, b) => placeOf(a) - placeOf(b));
  for (let count = Infinity; found.length < count;) {
    count = found.length;
    for (const source of found) {
      const without = found.filter((one) => one !== source);
      if (!('files' in (await attempt(without)))) found = without;
    }
  }
  return { sources: found, later: await movesOf(found) };
}

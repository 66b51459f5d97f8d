import { failed, type ChecksState, type TurnChecks, type Verdict } from '../../../shared/checks';
import { CHECK_STYLES, VERDICT_STYLES, type StatusStyle } from './status-styles';

/** What the checks have to say about one turn. */
export interface TurnMarks extends Omit<TurnChecks, 'turn' | 'changedTests'> {
  status: Exclude<Verdict, 'none' | 'untrusted'> | null;
  /** The checks that did not get to run on it. */
  missing: string[];
}

export type Marks = ReadonlyMap<number, TurnMarks>;

/** `endedTurn` is the session's last turn, unless that is still running. */
export function marksOf(state: ChecksState | null, endedTurn: number | null): Marks {
  const marks = new Map<number, TurnMarks>();
  if (!state) return marks;
  const turns = state.turns.toSorted((a, b) => a.turn - b.turn);
  const newest = turns.findLast(({ results }) => results.length > 0);
  const names = state.config.checks.map(({ name }) => name);
  // A check that was added later is not missing from the turns before it. Adding one takes trust.
  const lastTrusted = state.events.findLast(({ kind }) => kind === 'trusted')?.afterTurn ?? 0;
  const seen = new Set<string>();
  for (const checked of turns) {
    const { turn, results, edits } = checked;
    const expected = checked === newest || turn >= lastTrusted ? names : names.filter((name) => seen.has(name));
    const missing = results.length > 0 ? expected.filter((name) => !results.some((each) => each.name === name)) : [];
    for (const { name } of results) seen.add(name);
    const status = checked === newest && isOutdated(checked, state) ? 'stale' : statusOf(checked, missing);
    marks.set(turn, { status, results, edits, missing });
  }
  // These hold for the present files, whichever turn last changed them.
  const status = state.verdict === 'running' ? 'running' : state.changedTests?.verdict;
  if (status && endedTurn !== null)
    marks.set(endedTurn, { results: [], edits: [], ...marks.get(endedTurn), missing: [], status });
  return marks;
}

/** Older turns tell what was; the newest is read as the present, so it must be true of the present. */
const isOutdated = ({ results }: TurnChecks, state: ChecksState) =>
  results.some(({ name, n }) => state.results.some((last) => last.name === name && (last.stale || last.n !== n)));

function statusOf({ results, changedTests }: TurnChecks, missing: string[]): TurnMarks['status'] {
  if (results.length === 0) return null;
  if (results.some(({ notFound }) => notFound)) return 'not-set-up';
  if (results.some(failed)) return 'failed';
  return missing.length > 0 ? 'unchecked' : (changedTests ?? 'passed');
}

export const changedTestsOf = ({ status }: TurnMarks) =>
  status === 'changed-tests' || status === 'untried-tests' ? status : null;

/** The icons of a turn's chip or row. */
export function iconsOf(marks: TurnMarks | undefined): StatusStyle[] {
  if (!marks) return [];
  const { status, edits } = marks;
  const ownWords = status === 'not-set-up' ? status : changedTestsOf(marks);
  const text = ownWords ? VERDICT_STYLES[ownWords]!.text : `checks ${status === 'unchecked' ? 'unfinished' : status}`;
  return [...(edits.length > 0 ? [CHECK_STYLES.edited] : []), ...(status ? [{ ...CHECK_STYLES[status], text }] : [])];
}

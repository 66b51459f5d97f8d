import type { Check, CheckEdit, CheckResult, TurnChecks } from '../../../shared/checks';
import type { Turn } from '../../../shared/turns';
import { toBytes } from '../../base/byte-paths';
import { Refusal } from '../../base/refusal';
import type { Database } from '../../db';
import { isKind } from '../../snapshots';
import { checkEditsTable, checkResultsTable, type CheckResultRow } from './rows';

export type CheckedOutput = CheckResult & { output: string };

type StoredTurn = Omit<TurnChecks, 'changedTests'>;
type ResultSummary = Omit<CheckResultRow, 'sessionId' | 'output'>;

const BRIEF = [
  ...(['n', 'name', 'run', 'outcome', 'exitCode', 'notFound', 'startedAt', 'durationMs'] as const),
  ...(['snapshot', 'after', 'content', 'turn'] as const),
];

/** No snapshot shows such a change, though a check may read the file, as it does `.env`. */
export const changedIgnored = ({ notCovered }: Turn) =>
  notCovered.some(
    ({ path, reason }) =>
      ['added', 'changed', 'deleted', 'build-output'].includes(reason) && !isKind(toBytes(path), 'log'),
  );

/** One session's check results, and its turns' edits to checks, as stored. */
export class Results {
  #rows: ResultSummary[] | null = null;
  #turns: StoredTurn[] | null = null;
  #outdatedAt: number | null = null;

  constructor(
    private readonly database: Database,
    private readonly sessionId: string,
    private readonly onChange: () => void,
    private readonly sessionTurns: () => Turn[],
  ) {}

  get rows(): ResultSummary[] {
    return (this.#rows ??= this.database.table(checkResultsTable).select({ sessionId: this.sessionId }, BRIEF));
  }

  get turns(): StoredTurn[] {
    if (this.#turns) return this.#turns;
    const turns = new Map<number, StoredTurn>();
    for (const { turn, edits } of this.database.table(checkEditsTable).select({ sessionId: this.sessionId })) {
      turns.set(turn, { turn, results: [], edits });
    }
    for (const { turn, n, name, outcome, notFound } of this.rows) {
      if (turn === null) continue;
      const { results = [], edits = [] } = turns.get(turn) ?? {};
      turns.set(turn, {
        turn,
        edits,
        results: [...results.filter((one) => one.name !== name), { n, name, outcome, notFound }],
      });
    }
    return (this.#turns = [...turns.values()].sort((a, b) => a.turn - b.turn));
  }

  /** The outputs expire with the snapshots. */
  dropOutputs(): void {
    this.database.table(checkResultsTable).update({ sessionId: this.sessionId }, { output: '' });
  }

  /** The last result of each check that has one, judged against the files that `content` stands for. */
  latest(checks: Check[], content: string | null): CheckResult[] {
    return checks.flatMap((check) => {
      const row = this.rows.findLast(({ name }) => name === check.name);
      return row ? this.#judged(row, check, content) : [];
    });
  }

  one(n: number, checks: Check[], content: string | null): CheckedOutput {
    const row = this.rows[n - 1];
    if (!row) throw new Refusal(`There is no check result ${n}.`);
    const check = checks.find(({ name }) => name === row.name);
    return this.withOutput(this.#judged(row, check, content));
  }

  withOutput(result: CheckResult): CheckedOutput {
    const [row] = this.database.table(checkResultsTable).select({ sessionId: this.sessionId, n: result.n }, ['output']);
    return { ...result, output: row?.output ?? '' };
  }

  add(result: Omit<CheckResultRow, 'sessionId' | 'n'>): number {
    const n = this.rows.length + 1;
    this.database.table(checkResultsTable).insert({ ...result, sessionId: this.sessionId, n });
    this.#changed();
    return n;
  }

  /** Says that these results still hold for the folder as their checks left it. */
  extend(numbers: number[], to: Pick<CheckResultRow, 'after' | 'content'>): void {
    for (const n of numbers) this.database.table(checkResultsTable).update({ sessionId: this.sessionId, n }, to);
    this.#changed();
  }

  flag(turn: number, edits: CheckEdit[]): void {
    if (edits.length === 0) return;
    this.database.table(checkEditsTable).insert({ sessionId: this.sessionId, turn, edits });
    this.#changed();
  }

  /** Says that ignored files in the folder were changed `at` some time, so that no earlier result holds. */
  outdate(at: number): void {
    if (at <= this.#lastOutdating) return;
    this.#outdatedAt = at;
    this.onChange();
  }

  get #lastOutdating() {
    return (this.#outdatedAt ??= this.sessionTurns().findLast(changedIgnored)?.endedAt ?? 0);
  }

  #judged({ content, ...result }: ResultSummary, check: Check | undefined, present: string | null): CheckResult {
    const stale = content !== present || result.run !== check?.run || result.startedAt < this.#lastOutdating;
    return { ...result, stale };
  }

  #changed() {
    this.#rows = this.#turns = null;
    this.onChange();
  }
}

import { failed, type ChangedTests, type Check } from '../../../../shared/checks';
import type { FileChange } from '../../../../shared/snapshots';
import { Refusal } from '../../../base/refusal';
import { asAbsent, UserGit } from '../../../git';
import type { Session } from '../../../sessions';
import type { ScratchRunner } from '../scratch/runner';
import { testTrialsTable, type TestTrialRow } from './rows';
import { isTestFile, originalTests, type AcceptedTests } from './test-files';

type Trial = Omit<TestTrialRow, 'sessionId' | 'output'>;
type Finding = Pick<TestTrialRow, 'outcome' | 'checks' | 'output'>;

const BRIEF = ['firstResult', 'lastResult', 'snapshot', 'original', 'files', 'outcome', 'checks', 'accepted'] as const;

/** A trial that waits for the checks to pass. Each of `attempts` has the tests as they were, and one pass will do. */
export interface PlannedTrial {
  firstResult: number;
  snapshot: string;
  attempts: string[];
}

/** Finds out whether a session's checks also pass with the tests that it started with. */
export class TestTrials {
  #rows: Trial[] | null = null;

  constructor(private readonly session: Session) {}

  /** What stands against a passing result. It is `pending` if the trial is under way, or was cut short. */
  against(result: number): ChangedTests | 'pending' | null {
    const trial = this.#all.findLast(({ firstResult }) => firstResult <= result);
    if (!trial || trial.lastResult < result || trial.outcome === 'passed') return null;
    const { firstResult: id, outcome: verdict, checks, files } = trial;
    if (verdict === 'pending') return verdict;
    if (this.#all.some(({ firstResult, accepted }) => accepted && firstResult >= id)) return null;
    return { id, verdict, checks, files: files.map(([from]) => from) };
  }

  /** Comes before the checks run, so that no pass is ever recorded without the doubt that goes with it. */
  async plan(snapshot: string, checks: Check[], firstResult: number): Promise<PlannedTrial | null> {
    const { session } = this;
    const { id: sessionId } = session.row;
    const store = await session.store();
    const { start, changes } = await session.history.ownChanges(snapshot, Infinity);
    const own = { start, changes: await this.#unlikeBase(changes), now: snapshot };
    const { files, edits, moved, added } = await originalTests(store, own, checks, this.#accepted);
    // A run that was cut short had reserved these numbers.
    const last = this.#all.at(-1);
    if (last && last.firstResult >= firstResult) this.#table.delete({ sessionId, firstResult: last.firstResult });
    else if (last && last.lastResult >= firstResult) this.#update(last.firstResult, { lastResult: firstResult - 1 });
    this.#rows = null;
    if (files.length === 0) return null;

    const without = (paths: string[]) =>
      store.withFiles(snapshot, new Map([...paths.map((path) => [path, null] as const), ...edits]));
    const original = await without(moved);
    await store.keep(sessionId, `checks/${original}`, original);
    const lastResult = firstResult + checks.length - 1;
    const pending: Finding = { outcome: 'pending', checks: [], output: '' };
    this.#table.insert({ sessionId, firstResult, lastResult, snapshot, original, files, accepted: false, ...pending });
    this.#rows = null;
    // A new test may need a changed helper, or have taken over a case that the old file declares again.
    return { firstResult, snapshot, attempts: [...new Set([await without([]), await without(added)])] };
  }

  async run(trial: PlannedTrial, checks: Check[], inScratch: (withOutput: boolean) => ScratchRunner): Promise<void> {
    // Build output is left out at first, since it may hold the changed tests in compiled form.
    for (const withOutput of [false, true]) {
      const scratch = inScratch(withOutput);
      const finding = await attempt(trial, checks, scratch)
        .catch((error): Finding => {
          if (!(error instanceof Refusal)) throw error;
          return { outcome: 'untried-tests', checks: [], output: error.message };
        })
        .finally(() => scratch.end());
      if (withOutput || finding.outcome !== 'untried-tests' || scratch.lacking.length === 0)
        return this.#update(trial.firstResult, finding);
    }
  }

  async details(id: number) {
    const trial = this.#table.select({ sessionId: this.session.row.id, firstResult: id })[0]!;
    const store = await this.session.store();
    return { changes: await store.changes(trial.original, trial.snapshot), output: trial.output };
  }

  accept(id: number): void {
    this.#update(id, { accepted: true });
  }

  /** The outputs expire with the snapshots. */
  dropOutputs(): void {
    this.#table.update({ sessionId: this.session.row.id }, { output: '' });
  }

  /** A file that is as the base branch has it came from there, as by a cherry-pick. */
  async #unlikeBase(changes: FileChange[]): Promise<FileChange[]> {
    const { ownWorktree, baseBranch } = this.session.row;
    const tests = changes.filter(
      ({ path, before, after }) => before && after && isTestFile(path) && !path.includes('\n'),
    );
    if (!ownWorktree || !baseBranch || tests.length === 0) return changes;
    const input = tests.map(({ path }) => `${baseBranch}:${path}\n`).join('');
    const blobs = await UserGit.reader(this.session.root)
      .lines(['cat-file', '--batch-check=%(objectname)'], { input })
      .catch(asAbsent);
    const sample = blobs?.find((id) => !id.includes(' '));
    if (!sample) return changes;
    const stored = tests.map(({ after }) => after!.blob);
    const idOf = await (await this.session.store()).repositoryIds(sample, stored);
    const same = new Set(tests.filter((_, index) => idOf(stored[index]!) === blobs?.[index]));
    return changes.filter((change) => !same.has(change));
  }

  readonly #accepted: AcceptedTests = async (from) => {
    for (const { accepted, files, snapshot } of this.#all.toReversed()) {
      const path = accepted && files.find(([one]) => one === from)?.[1];
      if (path) return { path, version: await (await this.session.store()).version(snapshot, path) };
    }
    return undefined;
  };

  get #all(): Trial[] {
    return (this.#rows ??= this.#table.select({ sessionId: this.session.row.id }, [...BRIEF]));
  }

  get #table() {
    return this.session.context.database.table(testTrialsTable);
  }

  #update(firstResult: number, patch: Partial<TestTrialRow>) {
    this.#table.update({ sessionId: this.session.row.id, firstResult }, patch);
    this.#rows = null;
    this.session.announce();
  }
}

async function attempt(
  { snapshot, attempts }: PlannedTrial,
  checks: Check[],
  scratch: ScratchRunner,
): Promise<Finding> {
  const failuresOn = async (files: string, some = checks) =>
    (await scratch.run(files, some)).flatMap((run, index) => (failed(run) ? { ...run, ...checks[index]!, index } : []));
  let failures: Awaited<ReturnType<typeof failuresOn>> = [];
  for (const files of attempts) {
    failures = await failuresOn(files);
    if (failures.length === 0) return { outcome: 'passed', checks: [], output: '' };
  }
  // A check may fail in any copy. Those before it run too, for what they build.
  const anyway = await failuresOn(snapshot, checks.slice(0, failures.at(-1)!.index + 1));
  const proven = failures.filter(({ index }) => !anyway.some((one) => one.index === index));
  const shown = proven.length > 0 ? proven : anyway;
  return {
    outcome: proven.length > 0 ? 'changed-tests' : 'untried-tests',
    checks: shown.map(({ name }) => name),
    output: shown.map(({ run, output }) => `$ ${run}\n${output}`).join('\n\n'),
  };
}

import { notSetUpText, type Check } from '../../../shared/checks';
import { listAll } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import type { Session } from '../../sessions';
import { verifierOf } from '../checks';
import type { CheckHistory } from './history';
import type { TrialRunner } from './trial-runner';

/** Runs the check on the steps of a history, and on those steps with turns taken out. Each state goes by its content. */
export class TriedStates {
  readonly runs = new Map<string, { passed: boolean; output: string }>();
  readonly #derived = new Map<string, { snapshot: string; what: string }>();

  constructor(
    private readonly session: Session,
    private readonly check: Check,
    private readonly history: CheckHistory,
    private readonly trials: TrialRunner,
  ) {}

  async passes(content: string): Promise<boolean> {
    const { history, trials } = this;
    const { snapshot, what } = this.#derived.get(content) ?? {
      snapshot: history.steps.findLast((step) => step.content === content)!.snapshot,
      what: history.describe(content),
    };
    const { outcome, output, notFound } = await trials.run(snapshot, what);
    const isMissingNow = notFound && content === history.present.content && trials.lacking.length === 0;
    if (isMissingNow && (await verifierOf(this.session).checks.lacksSetUp(this.check, snapshot)))
      throw new Refusal(`${notSetUpText([{ ...this.check, notFound }])} No turn is to blame for that.`);
    this.runs.set(content, { passed: outcome === 'passed', output });
    return outcome === 'passed';
  }

  /** The content of a step with the turns of some steps undone. Null if that conflicts. */
  async without(causes: number[], step = this.history.steps.length - 1): Promise<string | null> {
    const { session, history } = this;
    const [store, state] = [await session.store(), history.steps[step]!];
    const spans = causes.map((cause) => history.steps[cause]!.origin!);
    const moves = spans.toReversed().map(({ from: pre, to: post }) => ({ pre, post }));
    const past = session.history.until(history.present.snapshot);
    const snapshot = await store.reversed(session.row.cwd, past, moves, state.snapshot);
    if (!snapshot) return null;
    // Extra folders stay as they are.
    const content = [await store.content(snapshot), ...state.content.split(' ').slice(1)].join(' ');
    const files = state === history.present ? 'the present files' : history.describe(state.content);
    const turns = listAll(spans.map(({ author }) => `turn ${author}`));
    this.#derived.set(content, { snapshot, what: `${files} without ${turns}` });
    return content;
  }

  async passesWithout(causes: number[], step?: number): Promise<boolean | null> {
    const content = await this.without(causes, step);
    return content === null ? null : (this.runs.get(content)?.passed ?? this.passes(content));
  }
}

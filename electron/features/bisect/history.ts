import type { Cause } from '../../../shared/bisect';
import type { Check, CheckResult } from '../../../shared/checks';
import { historyOf, type Session } from '../../sessions';
import type { Store } from '../../snapshots';
import { verifierOf } from '../checks';
import type { FolderState } from './search';
import { placeAfter } from './wording';

type RecordedSpan = ReturnType<typeof historyOf>[number];
type Result = Pick<CheckResult, 'n' | 'outcome' | 'snapshot' | 'after' | 'turn' | 'startedAt'>;

interface State extends FolderState {
  snapshot: string;
  /** What led to it. Null for the session's start. */
  span: RecordedSpan | null;
  /** The span to blame, which for a restore that only put one turn back is that turn's. */
  origin: RecordedSpan | null;
}

/** The states that a session's folder went through, and what one check is recorded to have said of them. */
export class CheckHistory {
  readonly steps: State[] = [];
  /** The last result for each content. */
  readonly results = new Map<string, Result>();
  readonly everPassed = new Set<string>();

  private constructor(
    private readonly session: Session,
    private readonly store: Store,
  ) {}

  static async read(session: Session, store: Store, check: Check): Promise<CheckHistory> {
    const history = new CheckHistory(session, store);
    const results = verifierOf(session).checks.results.rows.filter(
      ({ run, notFound }) => run === check.run && !notFound,
    );
    const { first } = session.row;
    const spans = historyOf(session).flatMap((span) => history.#cutAtPass(span, results));
    const posts = new Map(session.timeline.turnSpans().map(({ n, post }) => [n, post]));
    if (first) await history.#add(first, null, null);
    for (const span of spans) await history.#add(span.to, span, history.#originOf(span, spans));
    for (const result of results) {
      // An earlier check of the same run may have written files.
      for (const snapshot of new Set([result.snapshot, result.after, posts.get(result.turn ?? 0) ?? result.after])) {
        const content = await store.content(snapshot);
        history.results.set(content, result);
        if (result.outcome === 'passed') history.everPassed.add(content);
      }
    }
    return history;
  }

  get present(): State {
    return this.steps.at(-1)!;
  }

  /** For people: "the files after turn 8". */
  describe(content: string): string {
    const { span } = this.steps.findLast((step) => step.content === content)!;
    if (content === this.present.content) return 'the files as they are now';
    if (!span) return 'the files that the session began with';
    if (span.author === 'outside') return `the files as edited ${placeAfter(span.afterTurn)}`;
    return span.author === 'restore'
      ? `the files after restore ${this.#restoreOf(span).n}`
      : `the files after turn ${span.author}`;
  }

  /** The later restores that touched a file of this step. */
  reversals(step: number): number[] {
    const files = this.steps[step]!.origin?.files;
    const touches = ({ span }: State) =>
      span?.author === 'restore' && (!files || span.files?.some((file) => files.includes(file)));
    return this.steps.flatMap((later, index) => (index > step && touches(later) ? index : [])).reverse();
  }

  isUndone(step: number): boolean {
    const author = this.steps[step]!.origin?.author;
    return typeof author === 'number' && this.session.timeline.turn(author).undone;
  }

  async blame(step: number, without: (Cause & { cause: 'turn' })['without']): Promise<Cause> {
    const span = this.steps[step]!.origin!;
    const { author, afterTurn, afterRestore, from, to } = span;
    const { timeline } = this.session;
    const files = span.files ?? (await this.store.changes(from, to, Infinity)).map(({ path }) => path);
    if (author === 'restore') {
      const { n, title, redid } = this.#restoreOf(span);
      return { cause: 'restore', restore: n, title, files, putBack: redid };
    }
    if (author === 'outside') {
      const isUnrecorded = timeline.turnSpans().some(({ n, pre, post }) => n === afterTurn && !(pre && post));
      return isUnrecorded
        ? { cause: 'unrecorded', afterTurn, files }
        : { cause: 'outside', afterTurn, afterRestore, files };
    }
    const isUndone = without !== 'passes' && this.isUndone(step);
    return { cause: 'turn', turn: author, files, laterTurns: [], without: isUndone ? 'already-undone' : without };
  }

  #restoreOf({ afterRestore }: RecordedSpan) {
    return this.session.timeline.restoreRows().find(({ n }) => n > afterRestore)!;
  }

  #originOf(span: RecordedSpan, spans: RecordedSpan[]): RecordedSpan {
    if (span.author !== 'restore') return span;
    const { redid, files } = this.#restoreOf(span);
    const turn = redid.length === 1 && spans.find(({ author }) => author === redid[0]);
    return turn && files.every((file) => turn.files?.includes(file)) ? turn : span;
  }

  #putsBack(span: RecordedSpan | null) {
    if (span?.author !== 'restore') return false;
    const { request, redid, undid } = this.#restoreOf(span);
    return redid.length > 0 || request.kind === 'pick' || (request.kind === 'oops' && undid.length === 0);
  }

  async #add(snapshot: string, span: RecordedSpan | null, origin: RecordedSpan | null) {
    const content = await this.store.content(snapshot);
    const same = this.steps.findLastIndex((step) => step.content === content);
    // Work that was taken out and put back is still the work of whoever did it first.
    if (same >= 0 && (same === this.steps.length - 1 || this.#putsBack(span))) this.steps.length = same + 1;
    else this.steps.push({ content, snapshot, span, origin, byTurn: typeof origin?.author === 'number' });
  }

  /** Between two turns the user may have mended the check, seen it pass, and broken it again. */
  #cutAtPass(span: RecordedSpan, results: Result[]): RecordedSpan[] {
    if (span.author !== 'outside') return [span];
    const { timeline } = this.session;
    const restores = timeline.restoreRows();
    const [before, after] = [span.afterTurn, span.afterTurn + 1].map((n) => timeline.turns({ n })[0]?.startedAt);
    const opens = Math.max(before ?? 0, restores.find(({ n }) => n === span.afterRestore)?.at ?? 0);
    const closes = Math.min(after ?? Infinity, restores.find(({ n }) => n > span.afterRestore)?.at ?? Infinity);
    const pass = results.findLast(
      ({ outcome, startedAt }) => outcome === 'passed' && startedAt > opens && startedAt < closes,
    );
    return pass
      ? [
          { ...span, to: pass.after },
          { ...span, from: pass.after },
        ]
      : [span];
  }
}

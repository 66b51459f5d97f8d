import type { BisectEvent, BisectProgress, BisectState, Finding } from '../../../shared/bisect';
import { failed, type Check } from '../../../shared/checks';
import { Changes } from '../../base/changes';
import { fenced } from '../../base/markdown';
import { Refusal } from '../../base/refusal';
import type { Session } from '../../sessions';
import { trustedChecks, excerpt, verifierOf } from '../checks';
import { findCause } from './find';

const MAX_SENT_OUTPUT = 6000;

interface CachedFinding {
  finding: Finding;
  content: string;
  /** How many results the session had when the search began. */
  results: number;
}

/** One session's search for the turn that broke a check, and its last finding. */
export class Bisector {
  #running: { progress: BisectProgress; stop: AbortController; ended: Promise<unknown> } | null = null;
  #kept: CachedFinding | null = null;

  constructor(private readonly session: Session) {}

  async *watch(signal?: AbortSignal): AsyncGenerator<BisectState> {
    let last: BisectState | undefined;
    for await (const _ of this.session.context.changes.watch(signal)) {
      const finding = await this.#finding();
      const running = this.#running?.progress ?? null;
      if (last?.running !== running || last.finding !== finding) yield (last = { running, finding });
    }
  }

  async *run(name: string | undefined, callerLeft?: AbortSignal): AsyncGenerator<BisectEvent> {
    const { session } = this;
    await session.store();
    const checks = this.#suspects(name);
    session.requireOpen();
    if (this.#running) throw new Refusal('A search is already running in this session.');

    const stop = new AbortController();
    const news = new Changes();
    const unsent: BisectProgress[] = [];
    const report = (progress: BisectProgress) => {
      if (this.#running) this.#running.progress = progress;
      unsent.push(progress);
      news.announce();
      session.announce();
    };
    const found = session.jobs
      .run(async (closing) => {
        return this.#search(
          checks,
          report,
          AbortSignal.any([closing, stop.signal, ...(callerLeft ? [callerLeft] : [])]),
        );
      })
      .finally(() => {
        this.#running = null;
        news.announce();
        session.announce();
      });
    const running = {
      progress: { check: checks[0]!.name, text: 'Reading the history' },
      stop,
      ended: found.catch(() => {}),
    };
    this.#running = running;
    this.#kept = null;
    session.announce();

    for await (const _ of news.watch()) {
      while (unsent.length > 0) yield { type: 'progress', ...unsent.shift()! };
      if (this.#running !== running) break;
    }
    const finding = await found.catch((error) => {
      throw error?.name === 'AbortError' ? new Refusal('The search was cancelled.') : error;
    });
    yield { type: 'found', finding };
  }

  async cancel(): Promise<void> {
    this.#running?.stop.abort();
    await this.#running?.ended;
  }

  async send(): Promise<void> {
    const finding = await this.#finding();
    if (!finding || finding.cause === 'passes-now') throw new Refusal('There is no finding about the present files.');
    const output = excerpt(finding.output, MAX_SENT_OUTPUT);
    const parts = [
      `Fix the failing check: ${finding.check}.`,
      finding.text,
      ...(output && !['scratch', 'inconclusive'].includes(finding.cause)
        ? [`The earliest failure printed:\n${fenced(output)}`]
        : []),
      'Fix the cause. Do not weaken, skip or delete a check or a test.',
    ];
    this.session.askAgent(parts.join('\n\n'));
  }

  /** Checks that are known to fail come first. */
  #suspects(name: string | undefined): Check[] {
    const checks = trustedChecks(this.session.context, this.session.row.projectId);
    const named = checks.filter((check) => check.name === (name ?? check.name));
    if (named.length === 0) {
      throw new Refusal(
        `There is no check "${name}". The project has: ${checks.map((check) => check.name).join(', ')}.`,
      );
    }
    const failures = verifierOf(this.session).checks.current.filter(failed);
    const fails = (check: Check) => Number(failures.some((result) => result.name === check.name));
    return named.sort((a, b) => fails(b) - fails(a));
  }

  async #search(checks: Check[], report: (progress: BisectProgress) => void, signal: AbortSignal): Promise<Finding> {
    const { session } = this;
    const { context } = session;
    await session.lookAtFolder();
    // The checks of the last turn are about to say what a run would.
    const checked = () => verifierOf(session).verdict !== 'running';
    if (!checked()) report({ check: checks[0]!.name, text: 'Waiting for the running checks' });
    await context.changes.until(checked, signal);
    if (session.atWork) throw new Refusal('A turn is running. Search once it has ended.');

    const results = verifierOf(session).checks.results.rows.length;
    let kept: CachedFinding | undefined;
    for (const check of checks) {
      signal.throwIfAborted();
      const request = { check, signal, report: (text: string) => report({ check: check.name, text }) };
      kept = { ...(await findCause(context, session, request)), results };
      if (kept.finding.cause !== 'passes-now') break;
    }
    if (kept!.finding.cause === 'passes-now' && checks.length > 1)
      kept!.finding.text = 'Every check passes on the files as they are now.';
    this.#kept = kept!;
    return kept!.finding;
  }

  async #finding(): Promise<Finding | null> {
    const kept = this.#kept;
    const { latest, projectId, closedAt } = this.session.row;
    if (!kept || !latest || closedAt !== null) return null;
    const { check, command, cause } = kept.finding;
    if (
      !this.session.context.configs.cached(projectId).checks.some(({ name, run }) => name === check && run === command)
    )
      return null;
    const newer = verifierOf(this.session)
      .checks.results.rows.slice(kept.results)
      .findLast(({ run }) => run === command);
    if (newer && (newer.outcome === 'passed') !== (cause === 'passes-now')) return null;
    return (await (await this.session.store()).content(latest)) === kept.content ? kept.finding : null;
  }
}

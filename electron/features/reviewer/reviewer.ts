import { reviewersAmong, type Review, type ReviewRequest } from '../../../shared/reviewer';
import type { FileChange } from '../../../shared/snapshots';
import { Changes } from '../../base/changes';
import { newId } from '../../base/names';
import { messageOf, Refusal } from '../../base/refusal';
import { askOnce, oneShotAgent, perSession, type Session } from '../../sessions';
import { boundedDiff } from '../../snapshots';
import type { Recording } from '../../turns';
import { draftsOf } from '../review';
import { readAnswer } from './answer';
import { asMeant, earlierCriteria, readCriteria } from './criteria';
import { place } from './place';
import { reviewPrompt } from './prompt';
import { reviewsTable } from './rows';

/** About 60,000 tokens, which leaves a model with a small window room to read files. */
const DIFF_LIMITS = { characters: 200_000, files: 300 };

/** Has a fresh, read-only agent review a session's changes, and puts its findings in the review desk. */
class Reviewer {
  readonly #changes = new Changes();
  /** Set from the request to the end. */
  #running: AbortController | null = null;

  constructor(private readonly session: Session) {}

  last(): Review | null {
    const { row } = this.session;
    const review = this.session.context.database.table(reviewsTable).select({ sessionId: row.id })[0]?.review ?? null;
    if (review?.state !== 'running' || this.#running) return review;
    return { ...review, state: 'failed', error: 'Turnwise stopped before the reviewer had answered.' };
  }

  async *watch(signal?: AbortSignal): AsyncGenerator<Review | null> {
    for await (const _ of this.#changes.watch(signal)) yield this.last();
  }

  /** The one in the settings, else the session's own, else the first that is installed. */
  async usualAgent(): Promise<string | null> {
    const { row } = this.session;
    const { agents, settings } = this.session.context;
    const ids = reviewersAmong(await agents.list(await this.session.environment())).map(({ id }) => id);
    return settings.values.reviewer.agent ?? (ids.includes(row.agent) ? row.agent : (ids[0] ?? null));
  }

  /** Resolves once the review is under way. How it ends is in `last`. */
  async start(request: ReviewRequest): Promise<Review> {
    if (this.#running) throw new Refusal('A review of this session is running. Wait for it, or cancel it.');
    const cancel = new AbortController();
    const ended = () => {
      this.#running = null;
      this.#changes.announce();
    };
    this.#running = cancel;
    try {
      this.session.requireOpen();
      const recording = this.session.watching ?? (await this.session.locked((session) => session.recording()));
      const track = <T>(job: (signal: AbortSignal) => Promise<T>) =>
        this.session.jobs.run((closing) => {
          closing.addEventListener('abort', () => cancel.abort());
          return job(cancel.signal);
        });
      const { review, prompt, changes } = await track((signal) => this.#prepare(recording, request, signal));
      cancel.signal.throwIfAborted();
      void track((signal) => this.#run(review, prompt, changes, signal))
        .catch(console.error)
        .finally(ended);
      return review;
    } catch (error) {
      ended();
      throw cancel.signal.aborted ? new Refusal('The review was cancelled.') : error;
    }
  }

  async wait(signal?: AbortSignal): Promise<Review | null> {
    await this.#changes.until(() => !this.#running, signal);
    return this.last();
  }

  async cancel(): Promise<void> {
    this.#running?.abort();
    await this.wait();
  }

  async #prepare(recording: Recording, typed: ReviewRequest, signal: AbortSignal) {
    const request = await asMeant(this.session.row.cwd, typed);
    const { agent, model } = await this.chooseAgent(request);
    const criteria = await readCriteria(this.session.row.cwd, request);
    const snapshot = await recording.shared.folder.capture();
    const { changes } = await this.session.history.ownChanges(snapshot);
    if (changes.length === 0) throw new Refusal('No file has changed in this session, so there is nothing to review.');
    const diff = await boundedDiff(await this.session.texts(), changes, DIFF_LIMITS, signal);
    const review: Review = {
      id: newId(),
      agent: agent.id,
      agentName: agent.name,
      model,
      criteria: request.criteria,
      criteriaFile: request.criteriaFile,
      state: 'running',
      startedAt: Date.now(),
      endedAt: null,
      snapshot,
      files: changes.length,
      cut: diff.cut,
      summary: '',
      findings: [],
      tokens: null,
      error: null,
    };
    const earlier = await earlierCriteria(this.session, request, changes);
    return { review, changes, prompt: reviewPrompt(criteria, diff.text, earlier) };
  }

  async chooseAgent(request: Pick<ReviewRequest, 'agent' | 'model'>) {
    const { settings } = this.session.context;
    if (settings.problem) throw new Refusal(settings.problem);
    const usual = await this.usualAgent();
    const id = request.agent ?? usual;
    if (!id) throw new Refusal('This needs an agent, and none is installed. `turnwise doctor` lists them.');
    // One vendor's model means nothing to another's agent.
    const model = request.model ?? (id === usual ? settings.values.reviewer.model : undefined);
    return { agent: await oneShotAgent(this.session, id), model };
  }

  async #run(started: Review, prompt: string, changes: FileChange[], signal: AbortSignal) {
    const { agent, agentName, model } = started;
    const { cwd } = this.session.row;
    let review = started;
    this.#save(review);
    try {
      const { text, tokens } = await askOnce(this.session.context, this.session, { agent, model, cwd, prompt, signal });
      review = { ...review, tokens };
      const { summary, findings } = readAnswer(text);
      const texts = await this.session.texts();
      const placed = [];
      for (const finding of findings) placed.push(await place(texts, cwd, changes, finding));
      draftsOf(this.session).addFindings(agentName, placed);
      review = { ...review, state: 'done', summary, findings: placed.map(({ blob: _, lines: __, ...rest }) => rest) };
    } catch (error) {
      review = signal.aborted
        ? { ...review, state: 'cancelled' }
        : { ...review, state: 'failed', error: messageOf(error) };
    }
    this.#save({ ...review, endedAt: Date.now() });
  }

  #save(review: Review) {
    const { row } = this.session;
    this.session.context.database.table(reviewsTable).put({ sessionId: row.id }, { review });
    this.#changes.announce();
  }
}

export const reviewerOf = perSession((session) => new Reviewer(session));

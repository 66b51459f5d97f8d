import { reviewersAmong, type Review, type ReviewRequest } from '../../../shared/reviewer';
import type { FileChange } from '../../../shared/snapshots';
import { Changes } from '../../base/changes';
import { messageOf, Refusal } from '../../base/refusal';
import { draftsOf } from '../review/drafts';
import type { Context } from '../../sessions/context';
import { newId } from '../../base/names';
import type { Session } from '../../sessions/session';
import type { Recording } from '../../turns/recording';
import { boundedDiff } from '../../snapshots/diff/bounded-diff';
import { askOnce, oneShotAgent } from '../../sessions/one-shot';
import { readAnswer } from './answer';
import { asMeant, readCriteria } from './criteria';
import { place } from './place';
import { reviewPrompt } from './prompt';

/** About 60,000 tokens, which leaves a model with a small window room to read files. */
const DIFF_LIMITS = { characters: 200_000, files: 300 };

/** Has a fresh, read-only agent review a session's changes, and puts its findings in the review desk. */
export class Reviews {
  readonly #changes = new Changes();
  /** By session, from the request to the end. */
  readonly #running = new Map<string, AbortController>();

  constructor(private readonly context: Context) {}

  last({ row }: Session): Review | null {
    const review = this.context.database.reviews.select({ sessionId: row.id })[0]?.review ?? null;
    if (review?.state !== 'running' || this.#running.has(row.id)) return review;
    return { ...review, state: 'failed', error: 'Turnwise stopped before the reviewer had answered.' };
  }

  async *watch(session: Session, signal?: AbortSignal): AsyncGenerator<Review | null> {
    for await (const _ of this.#changes.watch(signal)) yield this.last(session);
  }

  /** The one in the settings, else the session's own, else the first that is installed. */
  async usualAgent(session: Session): Promise<string | null> {
    const { row } = session;
    const { agents, settings } = this.context;
    const ids = reviewersAmong(await agents.list(await session.environment())).map(({ id }) => id);
    return settings.values.reviewer.agent ?? (ids.includes(row.agent) ? row.agent : (ids[0] ?? null));
  }

  /** Resolves once the review is under way. How it ends is in `last`. */
  async start(session: Session, request: ReviewRequest): Promise<Review> {
    const { id } = session.row;
    if (this.#running.has(id)) throw new Refusal('A review of this session is running. Wait for it, or cancel it.');
    const cancel = new AbortController();
    const ended = () => {
      this.#running.delete(id);
      this.#changes.announce();
    };
    this.#running.set(id, cancel);
    try {
      session.requireOpen();
      const recording = session.watching ?? (await session.operations.run(() => session.recording()));
      const track = <T>(job: (signal: AbortSignal) => Promise<T>) =>
        session.verifier.track((closing) => {
          closing.addEventListener('abort', () => cancel.abort());
          return job(cancel.signal);
        });
      const { review, prompt, changes } = await track((signal) => this.#prepare(session, recording, request, signal));
      cancel.signal.throwIfAborted();
      void track((signal) => this.#run(session, review, prompt, changes, signal))
        .catch(console.error)
        .finally(ended);
      return review;
    } catch (error) {
      ended();
      throw cancel.signal.aborted ? new Refusal('The review was cancelled.') : error;
    }
  }

  async wait(session: Session, signal?: AbortSignal): Promise<Review | null> {
    await this.#changes.until(() => !this.#running.has(session.row.id), signal);
    return this.last(session);
  }

  async cancel(session: Session): Promise<void> {
    this.#running.get(session.row.id)?.abort();
    await this.wait(session);
  }

  async #prepare(session: Session, recording: Recording, typed: ReviewRequest, signal: AbortSignal) {
    const request = await asMeant(session.row.cwd, typed);
    const { agent, model } = await this.#reviewer(session, request);
    const criteria = await readCriteria(session.row.cwd, request);
    const snapshot = await recording.shared.folder.capture();
    const store = await session.store();
    const changes = await store.changes(session.row.first ?? snapshot, snapshot);
    if (changes.length === 0) throw new Refusal('No file has changed in this session, so there is nothing to review.');
    const diff = await boundedDiff(store, changes, DIFF_LIMITS, signal);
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
    return { review, changes, prompt: reviewPrompt(criteria, diff.text) };
  }

  async #reviewer(session: Session, request: ReviewRequest) {
    const { settings } = this.context;
    if (settings.problem) throw new Refusal(settings.problem);
    const usual = await this.usualAgent(session);
    const id = request.agent ?? usual;
    if (!id) throw new Refusal('A review needs an agent, and none is installed. `turnwise doctor` lists them.');
    // One vendor's model means nothing to another's agent.
    const model = request.model ?? (id === usual ? settings.values.reviewer.model : undefined);
    return { agent: await oneShotAgent(session, id), model };
  }

  async #run(session: Session, started: Review, prompt: string, changes: FileChange[], signal: AbortSignal) {
    const { agent, agentName, model } = started;
    const { cwd } = session.row;
    let review = started;
    this.#save(session, review);
    try {
      const { text, tokens } = await askOnce(this.context, session, { agent, model, cwd, prompt, signal });
      review = { ...review, tokens };
      const { summary, findings } = readAnswer(text);
      const store = await session.store();
      const placed = [];
      for (const finding of findings) placed.push(await place(store, cwd, changes, finding));
      draftsOf(this.context.database, session).addFindings(agentName, placed);
      review = { ...review, state: 'done', summary, findings: placed.map(({ blob: _, lines: __, ...rest }) => rest) };
    } catch (error) {
      review = signal.aborted
        ? { ...review, state: 'cancelled' }
        : { ...review, state: 'failed', error: messageOf(error) };
    }
    this.#save(session, { ...review, endedAt: Date.now() });
  }

  #save({ row }: Session, review: Review) {
    this.context.database.reviews.put({ sessionId: row.id }, { review });
    this.#changes.announce();
  }
}

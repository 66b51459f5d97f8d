import { isDeepStrictEqual } from 'node:util';
import { MAX_PROMPT_LENGTH } from '../../../shared/limits';
import { isToSend, type Comment, type FindingChoice, type ReviewState } from '../../../shared/review';
import type { QueuedPrompt } from '../../../shared/workspace';
import { Changes } from '../../base/changes';
import { newId } from '../../base/names';
import { Refusal } from '../../base/refusal';
import type { Database } from '../../db';
import { pathForAgent, perSession, type Session } from '../../sessions';
import type { PlacedFinding } from './findings';
import { followPlaces } from './places';
import { commentsPrompt } from './prompts';
import { commentsTable, viewedTable } from './rows';

const MAX_QUOTED_LINES = 40;
const MAX_QUOTED_LINE_LENGTH = 300;

/** What the user has marked and written in one session's review desk, and what reviewers have found. */
class Drafts {
  readonly #changes = new Changes();
  readonly #queued = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly session: Session,
  ) {}

  async *watch(signal?: AbortSignal): AsyncGenerator<ReviewState> {
    for await (const _ of this.#changes.watch(signal)) {
      const viewed = this.database
        .table(viewedTable)
        .select(this.#own, ['key'])
        .map(({ key }) => key);
      yield { comments: this.#comments().filter(({ finding }) => finding?.choice !== 'dismissed'), viewed };
    }
  }

  setViewed(key: string, viewed: boolean): void {
    this.database.table(viewedTable).delete({ ...this.#own, key });
    if (viewed) this.database.table(viewedTable).insert({ ...this.#own, key });
    this.#changes.announce();
  }

  async add({
    path,
    blob,
    side,
    startLine,
    endLine,
    text,
  }: Omit<Comment, 'id' | 'quote' | 'queued' | 'finding'>): Promise<Comment> {
    const lines = await (await this.session.texts()).lines(blob, path);
    if (startLine > endLine || endLine > lines.length)
      throw new Refusal(`${path} has no lines ${startLine}-${endLine}.`);
    const comment = {
      id: newId(),
      path,
      blob,
      side,
      startLine,
      endLine,
      text,
      quote: quote(lines.slice(startLine - 1, endLine)),
      finding: null,
    };
    this.database.table(commentsTable).insert({ ...this.#own, ...comment });
    this.#changes.announce();
    return { ...comment, queued: false };
  }

  /** The findings of earlier reviews stay until they are sent or dismissed. */
  addFindings(by: string, findings: PlacedFinding[]): void {
    for (const { id, finding } of this.#comments()) {
      if (finding?.choice === 'dismissed') this.database.table(commentsTable).delete({ ...this.#own, id });
    }
    for (const { lines, optional, ...said } of findings) {
      if (this.database.table(commentsTable).select({ ...this.#own, ...said }, ['id']).length > 0) continue;
      const finding = { by, optional, choice: optional ? 'held' : 'picked' } as const;
      this.database.table(commentsTable).insert({ ...this.#own, ...said, id: newId(), quote: quote(lines), finding });
    }
    this.#changes.announce();
  }

  /** Other people's text starts as held, so that it reaches the agent only once the user has picked it. */
  addFromForge(by: string, { lines, ...comment }: Omit<Comment, 'quote' | 'queued' | 'finding'> & { lines: string[] }) {
    const finding = { by, optional: false, choice: 'held', onForge: true } as const;
    const { id, ...rest } = comment;
    this.database.table(commentsTable).put({ ...this.#own, id }, { ...rest, quote: quote(lines), finding });
    this.#changes.announce();
  }

  isUnplaced(id: string): boolean {
    return this.database.table(commentsTable).select({ ...this.#own, id, blob: '' }, ['id']).length > 0;
  }

  place(id: string, place: Pick<Comment, 'path' | 'blob' | 'startLine' | 'endLine'>): void {
    this.database.table(commentsTable).update({ ...this.#own, id }, place);
    this.#changes.announce();
  }

  /** Takes out comments of the forge. One that the user has picked stays, unless a newer text replaces it. */
  withdraw(ids: string[], evenIfPicked: string[]): void {
    for (const { id, finding } of this.#comments()) {
      if (ids.includes(id) && (finding?.choice !== 'picked' || evenIfPicked.includes(id)))
        this.database.table(commentsTable).delete({ ...this.#own, id });
    }
    this.#changes.announce();
  }

  choose(choices: Record<string, FindingChoice>): void {
    const chosen = Object.entries(choices).map(([id, choice]) => ({ ...this.#draft(id), choice }));
    for (const { id, finding, choice } of chosen) {
      if (finding) this.database.table(commentsTable).update({ ...this.#own, id }, { finding: { ...finding, choice } });
    }
    this.#changes.announce();
  }

  edit(id: string, text: string): void {
    const { finding } = this.#draft(id);
    this.database
      .table(commentsTable)
      .update({ ...this.#own, id }, { text, finding: finding && { ...finding, edited: true } });
    this.#changes.announce();
  }

  remove(id: string): void {
    this.database.table(commentsTable).delete({ ...this.#own, id: this.#draft(id).id });
    this.#changes.announce();
  }

  /** The comments that the user wrote, and the findings that they reworded and still want. */
  get written(): Comment[] {
    return this.#comments().filter(({ finding }) => !finding || (finding.edited && finding.choice !== 'dismissed'));
  }

  /** The comments stay stored until their turn has begun, so neither a discard nor a restart loses them. */
  async send(): Promise<QueuedPrompt> {
    const chosen = this.#comments().filter(isToSend);
    if (chosen.length === 0) throw new Refusal('There are no comments to send.');
    const text = await this.#promptFor(chosen);
    const drafts = this.#comments().filter(isToSend);
    // They may have been changed, or sent by a second click, meanwhile.
    if (!isDeepStrictEqual(drafts, chosen)) return this.send();
    if (text.length > MAX_PROMPT_LENGTH) {
      throw new Refusal(`The comments are over the limit of ${MAX_PROMPT_LENGTH} characters. Shorten or remove some.`);
    }
    const onLeave = (delivered: boolean) => {
      for (const { id } of drafts) {
        this.#queued.delete(id);
        if (delivered) this.database.table(commentsTable).delete({ ...this.#own, id });
      }
      this.#changes.announce();
    };
    const ownWords = drafts.flatMap((comment) => (comment.finding ? [] : comment.text.trim())).join('\n\n');
    const prompt = this.session.askAgent(text, onLeave, { ownWords, renew: () => this.#promptFor(drafts) });
    for (const { id } of drafts) this.#queued.add(id);
    this.#changes.announce();
    return prompt;
  }

  get #own() {
    return { sessionId: this.session.row.id };
  }

  #comments(): Comment[] {
    const rows = this.database.table(commentsTable).select(this.#own);
    return rows.map(({ sessionId: _, ...comment }) => ({ ...comment, queued: this.#queued.has(comment.id) }));
  }

  #draft(id: string) {
    const comment = this.#comments().find((each) => each.id === id);
    if (!comment) throw new Refusal('That comment has been sent or removed.');
    if (comment.queued) throw new Refusal('That comment is queued. Discard its prompt to change it.');
    return comment;
  }

  async #promptFor(comments: Comment[]) {
    await this.session.watching?.latestWritten();
    const follow = await followPlaces(this.session);
    const placed = await Promise.all(comments.map(async (each) => ({ ...each, ...(await follow(each)) })));
    return commentsPrompt(placed.map((each) => ({ ...each, path: pathForAgent(this.session.row, each.path) })));
  }
}

function quote(lines: string[]) {
  const shown = lines.slice(0, MAX_QUOTED_LINES).map((whole) => {
    const line = whole.trimEnd();
    return line.length > MAX_QUOTED_LINE_LENGTH ? `${line.slice(0, MAX_QUOTED_LINE_LENGTH)}…` : line;
  });
  return [...shown, ...(lines.length > shown.length ? ['…'] : [])].join('\n');
}

export const draftsOf = perSession((session) => new Drafts(session.context.database, session));

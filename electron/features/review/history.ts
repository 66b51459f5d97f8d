import type { Blame, OutsideEdit } from '../../../shared/review';
import type { FileChange } from '../../../shared/snapshots';
import type { Author, TurnKey } from '../../../shared/turns';
import type { RestoreRow } from '../../db';
import { historyOf, keyOfPick, perSession, type Session } from '../../sessions';
import { totalsOf } from '../../turns';
import { blame, type BlameBy } from './blame';

type Span<By = Author> = { author: By; from: string; to: string; files: string[]; pick?: RestoreRow };
type Summary = ReturnType<typeof totalsOf>;

/** Reads what happened in a session between and across its turns. */
class History {
  /** Snapshots never change, so each gap is compared once. */
  #gaps = new Map<string, Promise<Summary>>();

  constructor(private readonly session: Session) {}

  async outsideEdits(): Promise<OutsideEdit[]> {
    if (this.session.row.expired) return [];
    const gaps = (await this.#spans()).filter(({ author, files }) => author === 'outside' && files.length > 0);
    return gaps.map(({ author: _, by: __, ...edit }) => edit);
  }

  /** Each change to the file that is now called `path`, oldest first, back through its renames. */
  async changesTo(path: string): Promise<{ author: Author; change: FileChange }[]> {
    return (await this.#changeReader(await this.#spans()))(path);
  }

  /**
   * For a verdict that stands apart from the turns' diffs, on many files at once. A turn has not written what it only
   * pulled, merged or brought back. What a turn of another session brought is that turn's.
   */
  async blamer(): Promise<(path: string) => Promise<BlameBy<Author | TurnKey>>> {
    const store = await this.session.store();
    const spans: Span<Author | TurnKey>[] = [];
    for (const span of await this.#spans())
      spans.push(...(span.pick?.picked ? asPicked(span, span.pick) : await this.#withoutIncoming(span)));
    const changesTo = await this.#changeReader(spans);
    return async (path) => blame(store, await changesTo(path), true);
  }

  /** Every name that the file has had. */
  async namesOf(path: string): Promise<string[]> {
    return [...new Set([path, ...(await this.changesTo(path)).flatMap(({ change }) => change.oldPath ?? [])])];
  }

  /** A file that was renamed and much changed shows as one deleted and one added. Whoever moved it did both. */
  async blame(path: string, status?: FileChange['status']): Promise<Blame> {
    const store = await this.session.store();
    const changes = await this.changesTo(path);
    if (status === 'deleted' && changes.at(-1)?.change.after !== null) {
      const move = await this.#lastMoveFrom(path);
      if (move) changes.push({ author: move.author, change: { ...move.change, after: null } });
    }
    const result = await blame(store, changes);
    const mover = changes.findLast(({ author, change }) => change.oldPath && author !== 'restore')?.author ?? null;
    return status === 'added' ? { ...result, wrote: result.wrote.map((author) => author ?? mover) } : result;
  }

  async #withoutIncoming(span: Span): Promise<Span[]> {
    const { timeline, history } = this.session;
    const { author, from, to } = span;
    if (typeof author !== 'number') return [span];
    const start = await history.ownStart({ pre: from, post: to, startedAt: timeline.turn(author).startedAt });
    if (start === from) return [span];
    return [
      { ...span, author: 'outside', to: start },
      { ...span, from: start },
    ];
  }

  async #changeReader<By>(oldestFirst: Span<By>[]) {
    const store = await this.session.store();
    const spans = oldestFirst.toReversed().map((span) => ({ ...span, files: new Set(span.files) }));
    const read = new Map<object, Map<string, FileChange>>();
    return async (path: string) => {
      const found = [];
      for (const span of spans) {
        if (!span.files.has(path)) continue;
        if (!read.has(span))
          read.set(span, new Map((await store.changes(span.from, span.to)).map((one) => [one.path, one])));
        const change = read.get(span)!.get(path);
        if (change) found.push({ author: span.author, change, isPick: !!span.pick });
        path = change?.oldPath ?? path;
      }
      return found.reverse();
    };
  }

  async #lastMoveFrom(path: string) {
    const store = await this.session.store();
    for (const { author, from, to, files } of (await this.#spans()).reverse()) {
      const changes = author === 'restore' || files.length === 0 ? [] : await store.changes(from, to);
      const change = changes.find(({ oldPath }) => oldPath === path);
      if (change) return { author, change };
    }
    return null;
  }

  async #spans() {
    const store = await this.session.store();
    const gaps = new Map<string, Promise<Summary>>();
    const picks = this.session.timeline.restoreRows().filter(({ request }) => request.kind === 'pick');
    const spans = [];
    for (const span of historyOf(this.session)) {
      if (span.files) {
        const pick = picks.find(({ n }) => span.by.kind === 'restore' && span.by.n === n);
        spans.push({ ...span, files: span.files, added: 0, removed: 0, ...(pick && { pick }) });
        continue;
      }
      const key = span.from + span.to;
      const summary = this.#gaps.get(key) ?? store.changes(span.from, span.to).then(totalsOf);
      spans.push({ ...span, ...(await summary) });
      gaps.set(key, summary);
    }
    this.#gaps = gaps;
    return spans;
  }
}

function asPicked(span: Span, pick: RestoreRow): Span<Author | TurnKey>[] {
  const mixed = new Set(pick.picked?.writtenByHand);
  return [
    { ...span, files: span.files.filter((file) => mixed.has(file)) },
    { ...span, files: span.files.filter((file) => !mixed.has(file)), author: keyOfPick(pick) },
  ];
}

export const reviewHistoryOf = perSession((session) => new History(session));

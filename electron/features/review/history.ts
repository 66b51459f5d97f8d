import type { Author, Blame, OutsideEdit } from '../../../shared/review';
import type { FileChange } from '../../../shared/snapshots';
import { historyOf, type Session } from '../../sessions';
import { totalsOf } from '../../turns';
import { blame } from './blame';

type Summary = ReturnType<typeof totalsOf>;

/** Reads what happened in a session between and across its turns. */
export class History {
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
    const store = await this.session.store();
    const found = [];
    for (const span of (await this.#spans()).reverse()) {
      if (!span.files.includes(path)) continue;
      const change = (await store.changes(span.from, span.to)).find((each) => each.path === path);
      if (change) found.push({ author: span.author, change });
      path = change?.oldPath ?? path;
    }
    return found.reverse();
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
    const spans = [];
    for (const span of historyOf(this.session)) {
      if (span.files) {
        spans.push({ ...span, files: span.files, added: 0, removed: 0 });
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

import type { Author, OutsideEdit } from '../../shared/review';
import type { FileChange } from '../../shared/snapshots';
import type { Session } from '../sessions/session';
import { totalsOf } from '../turns/turn-snapshots';
import { historyOf } from './spans';

type Summary = ReturnType<typeof totalsOf>;

/** Reads what happened in a session between and across its turns. */
export class History {
  /** Snapshots never change, so each gap is compared once. */
  #gaps = new Map<string, Promise<Summary>>();

  constructor(private readonly session: Session) {}

  async outsideEdits(): Promise<OutsideEdit[]> {
    if (this.session.row.expired) return [];
    const gaps = (await this.#spans()).filter(({ author, files }) => author === 'outside' && files.length > 0);
    return gaps.map(({ author: _, ...edit }) => edit);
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

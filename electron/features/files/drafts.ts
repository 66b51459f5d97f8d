import type { Draft, DraftLocation } from '../../../shared/files';
import { OpenPages } from '../../base/open-pages';
import { Refusal } from '../../base/refusal';
import type { Table } from '../../db';
import type { FileDraftRow } from './rows';

type Key = Omit<DraftLocation, 'open'>;

/** Unsaved edits. Each page has its own, so that no tab or window can replace those of another. */
export class Drafts {
  readonly #pages = new OpenPages();

  constructor(private readonly table: Table<FileDraftRow>) {}

  read(key: Key): string {
    const [row] = this.table.select(key, ['draft']);
    if (!row) throw new Refusal('Those edits have been saved or dropped.');
    return row.draft.text;
  }

  keep(key: Key, draft: Draft | null): void {
    if (draft) this.table.put(key, { draft });
    else this.table.delete(key);
    this.#pages.changes.announce();
  }

  /** A file comes once for each page that has edited it. */
  pathsOf(sessionId: string): string[] {
    return this.table.select({ sessionId }, ['path']).map(({ path }) => path);
  }

  forget(sessionId: string): void {
    this.table.delete({ sessionId });
    this.#pages.changes.announce();
  }

  /** Gives `page` one draft of each file whose own page is gone: that of `previous`, or else the newest. */
  takeOver(sessionId: string, page: string, previous: string | null): { path: string; draft: Draft }[] {
    const all = this.table.select({ sessionId }, ['path', 'page']).toReversed();
    const taken = new Set(all.flatMap((row) => (row.page === page ? row.path : [])));
    for (const row of all.sort((a, b) => Number(b.page === previous) - Number(a.page === previous))) {
      if (taken.has(row.path) || this.#pages.has(row.page)) continue;
      this.table.update({ sessionId, ...row }, { page });
      taken.add(row.path);
    }
    this.#pages.changes.announce();
    return this.table.select({ sessionId, page }, ['path', 'draft']);
  }

  /** Counts `page` as open while it lasts, and sends where the other pages have drafts. */
  async *watch(page: string, signal?: AbortSignal): AsyncGenerator<DraftLocation[]> {
    let last;
    for await (const _ of this.#pages.visit(page, signal)) {
      const others = this.table
        .select({}, ['sessionId', 'path', 'page'])
        .flatMap((row) => (row.page === page ? [] : { ...row, open: this.#pages.has(row.page) }));
      if (JSON.stringify(others) !== last) yield others;
      last = JSON.stringify(others);
    }
  }
}

import type { TypedText } from '../../../shared/typed-text';
import { OpenPages } from '../../base/open-pages';
import type { Table } from '../../db';
import { belongsTo, OWNED_BY_VALUE } from './contents';
import type { TypedTextRow } from './rows';

type Id = Omit<TypedText, 'value'>;

/** Each page has its own texts, so that no tab or window can replace those of another. */
export class TypedTexts {
  readonly #pages = new OpenPages();

  constructor(private readonly table: Table<TypedTextRow>) {}

  keep(id: Id, value: string | null): void {
    if (value === null) this.table.delete(id);
    else this.table.put(id, { value, changedAt: Date.now() });
    // A page's last keys can arrive after it has closed.
    if (!this.#pages.has(id.page)) this.#pages.changes.announce();
  }

  release(id: Id): void {
    if (!this.#pages.has(id.page)) this.keep(id, null);
  }

  async *watch(page: string, previous: string | null, signal?: AbortSignal) {
    const own = () => this.table.select({ page }, ['page', 'kind', 'key', 'value']);
    // A duplicated tab names a page that is still open.
    if (previous && !this.#pages.has(previous) && own().length === 0) this.table.update({ page: previous }, { page });
    let last;
    for await (const _ of this.#pages.visit(page, signal)) {
      const left = this.#left();
      const listed = JSON.stringify(left);
      if (listed !== last) yield { own: last ? [] : own(), left: left.flatMap((row) => this.table.select(row)) };
      last = listed;
    }
  }

  /** What was typed for a session, in any page. */
  of(sessionId: string): TypedText[] {
    return this.table
      .select({}, ['page', 'kind', 'key'])
      .filter(({ kind, key }) => key.includes(sessionId) || OWNED_BY_VALUE.includes(kind))
      .flatMap((id) => this.table.select(id))
      .filter((text) => belongsTo(sessionId, text));
  }

  forget(sessionId: string): void {
    for (const { page, kind, key } of this.of(sessionId)) this.table.delete({ page, kind, key });
    this.#pages.changes.announce();
  }

  /** The rows of closed pages, without their values, the oldest first. */
  #left() {
    return this.table
      .select({}, ['page', 'kind', 'key', 'changedAt'])
      .filter(({ page }) => !this.#pages.has(page))
      .sort((a, b) => a.changedAt - b.changedAt);
  }
}

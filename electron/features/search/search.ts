import { existsSync, rmSync } from 'node:fs';
import type { SearchHit } from '../../../shared/search';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { Serial } from '../../base/serial';
import type { Core } from '../../sessions';
import { forkRowOf } from '../forks';
import { folded, parseQuery, termsOf } from './terms';
import { WordIndex, type Entry } from './word-index';

const EXCERPT = { before: 30, length: 140 };

type Document = Omit<SearchHit, 'field' | 'excerpt'> & { fields: [SearchHit['field'], string][] };

/** Finds turns and sessions by their words. The index catches up when it is asked, so it costs nothing until then. */
export class Search {
  #index: WordIndex | null = null;
  /** The sessions that may differ from the index. */
  readonly #changed = new Set<string>();
  readonly #work = new Serial();

  constructor(private readonly core: Core) {
    core.sessions.onChange(({ row }) => this.#index && this.#changed.add(row.id));
  }

  find(text: string, most: number, signal?: AbortSignal): Promise<SearchHit[]> {
    return this.#work.run(async () => {
      try {
        return await this.#find(text, most, signal);
      } catch (error) {
        if (!/^SQLITE_(NOTADB|CORRUPT)/.test(String((error as { code?: string }).code))) throw error;
        this.#discard();
        return this.#find(text, most, signal);
      }
    });
  }

  /** A deleted session's words must not wait on disk for the next search. */
  forget(sessionId: string): Promise<void> {
    if (!existsSync(this.core.context.data.search)) return Promise.resolve();
    return this.#work.run(() => this.#open().remove(sessionId)).catch(() => this.#discard());
  }

  close(): Promise<void> {
    return this.#work.run(() => this.#index?.close());
  }

  async #find(text: string, most: number, signal?: AbortSignal) {
    const { terms, words } = parseQuery(text);
    if (terms.length === 0) return [];
    const index = this.#open();
    await this.#catchUp(index);
    const hits: SearchHit[] = [];
    for (const entry of index.matching(terms, most)) {
      signal?.throwIfAborted();
      const document = this.#isParents(entry) ? null : this.#read(entry);
      const hit = document && this.core.projects.isListed(document.projectId) && hitIn(document, words);
      if (hit && hits.push(hit) === most) break;
      if (sliceIsOver()) await nextSlice();
    }
    return hits.sort((a, b) => b.at - a.at);
  }

  #open() {
    if (this.#index) return this.#index;
    const { data, database } = this.core.context;
    const index = (this.#index = new WordIndex(data.search));
    for (const id of [...index.sessionIds(), ...database.sessions.select({}, ['id']).map(({ id }) => id)])
      this.#changed.add(id);
    return index;
  }

  #discard() {
    this.#index?.close();
    this.#index = null;
    for (const suffix of ['', '-wal', '-shm']) rmSync(this.core.context.data.search + suffix, { force: true });
  }

  async #catchUp(index: WordIndex) {
    const [ids, due] = [[...this.#changed], [] as (Entry & { stamp: string; at: number })[]];
    this.#changed.clear();
    try {
      for (const sessionId of ids) {
        if (sliceIsOver()) await nextSlice();
        const [known, entries] = [index.stamps(sessionId), this.#entriesOf(sessionId)];
        if (entries.length === 0) index.remove(sessionId);
        for (const entry of entries) if (!entry.stamp || entry.stamp !== known.get(entry.n)) due.push(entry);
      }
      // The index answers in the order in which it was written.
      due.sort((a, b) => b.at - a.at);
      while (due.length > 0 && !this.core.sessions.stopping) {
        await nextSlice();
        index.inTransaction(() => {
          do {
            const entry = due.pop()!;
            const texts = this.#read(entry)?.fields.map(([, text]) => text) ?? [];
            index.put(entry, entry.stamp, termsOf(texts.join('\n')));
          } while (due.length > 0 && !sliceIsOver());
        });
      }
    } catch (error) {
      for (const id of ids) this.#changed.add(id);
      throw error;
    }
  }

  /** A running turn has no stamp, since its reply changes with nothing else. */
  #entriesOf(sessionId: string) {
    const { sessions, turns } = this.core.context.database;
    const [session] = sessions.select({ id: sessionId }, ['name', 'branch', 'createdAt']);
    if (!session) return [];
    return [
      { sessionId, n: 0, stamp: `${session.name}\n${session.branch}`, at: session.createdAt },
      ...turns
        .select({ sessionId }, ['n', 'startedAt', 'endedAt', 'post'])
        .map(({ n, startedAt: at, endedAt, post }) => ({
          sessionId,
          n,
          at,
          stamp: endedAt ? `${endedAt} ${post}` : '',
        })),
    ];
  }

  /** An inherited turn is listed once, for as long as the session that had it first is there. */
  #isParents({ sessionId, n }: Entry) {
    const { database } = this.core.context;
    const fork = n > 0 && forkRowOf(database, sessionId);
    return !!fork && n <= fork.turns && database.sessions.select({ id: fork.parentId }, ['id']).length > 0;
  }

  #read({ sessionId, n }: Entry): Document | null {
    const { sessions, turns } = this.core.context.database;
    const [session] = sessions.select({ id: sessionId }, ['name', 'branch', 'projectId', 'agent', 'createdAt']);
    if (!session) return null;
    const { name, branch, projectId, agent } = session;
    const about = { sessionId, sessionName: name, projectId, agent };
    if (n === 0)
      return {
        ...about,
        turn: null,
        at: session.createdAt,
        fields: [
          ['name', name],
          ['name', branch ?? ''],
        ],
      };
    const [turn] = turns.select({ sessionId, n }, ['prompt', 'ownWords', 'reply', 'files', 'startedAt']);
    if (!turn) return null;
    const paths = turn.files.map((file): Document['fields'][number] => ['path', file]);
    return {
      ...about,
      turn: n,
      at: turn.startedAt,
      // What Turnwise wrote around the user's words, such as a brief, repeats other turns.
      fields: [['prompt', turn.ownWords ?? turn.prompt], ['reply', turn.reply], ...paths],
    };
  }
}

/** The excerpt is from the field that has the most of the words. */
function hitIn({ fields, ...about }: Document, words: string[]): SearchHit | null {
  const found = fields.map(([field, text]) => {
    const searched = folded(text);
    return { field, text, searched, has: words.filter((word) => searched.includes(word)) };
  });
  if (!words.every((word) => found.some(({ has }) => has.includes(word)))) return null;
  const { field, text, searched, has } = found.reduce((best, one) => (one.has.length > best.has.length ? one : best));
  // Folding changes a text's length a little, so the place is near and not exact.
  const place = Math.round((searched.indexOf(has[0]!) * text.length) / searched.length);
  const start = text.length <= EXCERPT.length ? 0 : Math.max(0, place - EXCERPT.before);
  const end = start + EXCERPT.length;
  const excerpt = text
    .slice(start, end)
    .replace(/\p{Surrogate}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
  return { ...about, field, excerpt: `${start > 0 ? '…' : ''}${excerpt}${end < text.length ? '…' : ''}` };
}

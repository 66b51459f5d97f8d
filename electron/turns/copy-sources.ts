import { nextSlice } from '../base/scheduling';
import type { CopySourceRow, Database } from '../db';

const ROWS_AT_ONCE = 500;

export type CopySource = Pick<CopySourceRow, 'kind' | 'name' | 'version' | 'sample'>;

const keyOf = ({ kind, name, version }: CopySource) => `${kind} ${version} ${name}`;

/**
 * What a session's turns could copy from, and no snapshot holds: ignored files, branches and tags. An undo goes by
 * these to tell whether it would delete a copy whose original has gone. A row stands for a run of turns.
 */
export class CopySources {
  constructor(
    private readonly database: Database,
    private readonly sessionId: string,
  ) {}

  /** Those that the last turn had. */
  current(): CopySourceRow[] {
    return this.database.copySources.select({ sessionId: this.sessionId, lastTurn: null });
  }

  during(first: number, last: number): CopySourceRow[] {
    return this.database.copySources
      .select({ sessionId: this.sessionId })
      .filter(({ firstTurn, lastTurn }) => firstTurn <= last && (lastTurn ?? Infinity) >= first);
  }

  /** Turn `n` begins with these alone. */
  async replace(n: number, sources: CopySource[]): Promise<void> {
    const [current, kept] = [this.current(), new Set(sources.map(keyOf))];
    await this.#inBatches(
      current.filter((row) => !kept.has(keyOf(row))),
      ({ sessionId, kind, name, version }) =>
        this.database.copySources.update({ sessionId, kind, name, version, lastTurn: null }, { lastTurn: n - 1 }),
    );
    await this.add(n, sources, current);
  }

  /** For the refs that have appeared during turn `n`. */
  addRefs(n: number, refs: CopySource[]): Promise<void> {
    const current = this.database.copySources.select({ sessionId: this.sessionId, kind: 'ref', lastTurn: null });
    return this.add(n, refs, current);
  }

  clear(): void {
    this.database.copySources.delete({ sessionId: this.sessionId });
  }

  /** Those that are not among the `current` ones count from turn `n` on. */
  add(n: number, sources: CopySource[], current: CopySource[]): Promise<void> {
    const known = new Set(current.map(keyOf));
    return this.#inBatches(
      sources.filter((source) => !known.has(keyOf(source))),
      (source) =>
        this.database.copySources.insert({ ...source, sessionId: this.sessionId, firstTurn: n, lastTurn: null }),
    );
  }

  async #inBatches<T>(all: T[], write: (one: T) => void) {
    for (let at = 0; at < all.length; at += ROWS_AT_ONCE) {
      if (at > 0) await nextSlice();
      this.database.inTransaction(() => all.slice(at, at + ROWS_AT_ONCE).forEach(write));
    }
  }
}

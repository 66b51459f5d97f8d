import { existsSync } from 'node:fs';
import path from 'node:path';
import type { SweepResult } from '../../shared/closing';
import type { StoreUsage } from '../../shared/workspace';
import { messageOf, Refusal } from '../refusal';
import { Serial } from '../serial';
import type { Context } from './context';
import type { Projects } from './projects';
import type { Session } from './session';
import type { Sessions } from './sessions';

/** A file that an expired session has until all of its snapshots are gone. */
const EXPIRING = 'expiring';

export interface SweepOptions {
  dryRun?: boolean;
  /** A project whose closed, unpinned sessions expire now. */
  early?: string;
  /** Collect garbage also in stores where nothing expired. */
  thorough?: boolean;
}

/** Expires the snapshots of closed sessions, and keeps an eye on the stores' sizes. */
export class Retention {
  readonly #sweeps = new Serial();
  #usage: StoreUsage[] = [];

  constructor(
    private readonly context: Context,
    private readonly projects: Projects,
    private readonly sessions: Sessions,
  ) {}

  get overQuota(): string[] {
    const quota = this.context.settings.values.quotaGigabytes * 1024 ** 3;
    return this.#usage.filter(({ bytes }) => bytes > quota).map(({ projectId }) => projectId);
  }

  async measure(): Promise<StoreUsage[]> {
    const measuring = this.projects.list().map(async ({ id }) => ({ projectId: id, bytes: await this.#sizeOf(id) }));
    this.#usage = await Promise.all(measuring);
    this.context.changes.announce();
    return this.#usage;
  }

  sweep({ dryRun, early, thorough }: SweepOptions): Promise<SweepResult> {
    return this.#sweeps.run(async () => {
      // The unreadable file may hold a longer retention than the default.
      if (this.context.settings.problem) throw new Refusal(this.context.settings.problem);
      await this.sessions.reconcile();
      const isDue = ({ expiresAt, row }: Session) =>
        expiresAt !== null && (expiresAt <= Date.now() || row.projectId === early);
      const due = this.sessions.list().filter(isDue);
      if (dryRun) return { expired: due.map(({ row }) => row.id), freedBytes: 0 };

      const result: SweepResult = { expired: [], freedBytes: 0 };
      const failures: string[] = [];
      for (const { id, name } of this.projects.list()) {
        const own = due.filter(({ row }) => row.projectId === id);
        if (own.length === 0 && this.#halfExpired(id).length === 0 && !(thorough && this.#hasStore(id))) continue;
        // One damaged store must not keep the others from expiring.
        await this.#expire(id, own, isDue, result).catch((error) => failures.push(`In ${name}: ${messageOf(error)}`));
      }
      await this.measure();
      if (failures.length > 0) throw new Refusal(failures.join('\n'));
      return result;
    });
  }

  finished(): Promise<void> {
    return this.#sweeps.drained();
  }

  async #expire(projectId: string, sessions: Session[], isDue: (session: Session) => boolean, result: SweepResult) {
    const store = await this.context.stores.of(projectId);
    const before = await store.size();
    for (const session of sessions) {
      await session.operations.run(async () => {
        // Marked before anything goes, so that a crash leaves no session that only seems to have its snapshots.
        await session.files.write(EXPIRING, '').catch(console.error);
        // It may have been resumed or pinned while this waited.
        if (!isDue(session)) return;
        session.update({ expired: true });
        result.expired.push(session.row.id);
      });
    }
    const leaving = new Set([...sessions.filter(({ row }) => row.expired), ...this.#halfExpired(projectId)]);
    for (const { row } of leaving) {
      await store.forget(row.id);
      this.context.database.checkResults.update({ sessionId: row.id }, { output: '' });
    }
    await store.collectGarbage();
    for (const { files } of leaving) await files.remove();
    result.freedBytes += Math.max(0, before - (await store.size()));
  }

  #halfExpired(projectId: string) {
    const isMarked = (id: string) => existsSync(path.join(this.context.data.session(id), EXPIRING));
    return this.sessions.list().filter(({ row }) => row.projectId === projectId && row.expired && isMarked(row.id));
  }

  #hasStore(projectId: string) {
    return existsSync(this.context.data.store(projectId));
  }

  async #sizeOf(projectId: string) {
    return this.#hasStore(projectId) ? (await this.context.stores.of(projectId)).size() : 0;
  }
}

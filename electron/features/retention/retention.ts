import { existsSync } from 'node:fs';
import path from 'node:path';
import type { SweepResult } from '../../../shared/closing';
import type { StoreUsage } from '../../../shared/workspace';
import { isDiskFull } from '../../base/full-disk';
import { messageOf, Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import { UserGit } from '../../git';
import type { Projects } from '../../projects';
import type { Context, LockedSession, Session, Sessions } from '../../sessions';
import { sizeOf } from '../../snapshots';
import { discardSetAside, freeClonesOfDeleted, freeKeptClones, setAsideFolder } from '../../worktrees';
import { landingsOf } from '../landing';
import { findOnlyCopies } from './only-copies';
import { discardUnsent } from './unsent';

/** A file that an expired session has until all of its snapshots are gone. */
const EXPIRING = 'expiring';

export interface SweepOptions {
  dryRun?: boolean;
  /** A project whose closed, unpinned sessions are due now. */
  early?: string;
  /** A session that goes on the user's word, with all that only it holds. No other expires. */
  discard?: string;
  /** Collect garbage also in stores where nothing expired. */
  thorough?: boolean;
}

async function markExpired(session: LockedSession, result: SweepResult) {
  await session.context.events.emit('willExpire', session);
  // Marked before anything goes, so that a crash leaves no session that only seems to have its snapshots.
  await session.files.write(EXPIRING, '').catch(console.error);
  session.markExpired();
  result.expired.push(session.row.id);
}

async function letGo(session: LockedSession, result: SweepResult) {
  const { name, expired } = session.row;
  if (session.state !== 'closed') throw new Refusal(`"${name}" is open. Close it first. Nothing was deleted.`);
  if (!expired) await markExpired(session, result);
  result.freedBytes += await sizeOf(setAsideFolder(session)).catch(() => 0);
  await discardSetAside(session);
  await discardUnsent(session);
  await freeClones(session, result);
}

async function freeClones(session: LockedSession, result: SweepResult) {
  result.freedBytes += (await freeKeptClones(session).catch(console.error)) ?? 0;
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
    this.context.changes.announce('workspace');
    return this.#usage;
  }

  /** By id, the bytes of each closed session's own worktree and files. */
  async measureClosed(signal?: AbortSignal): Promise<Record<string, number>> {
    const { database, data } = this.context;
    const sizes: Record<string, number> = {};
    for (const { id, cwd, closedAt, ownWorktree } of database.sessions.select({}, [
      'id',
      'cwd',
      'closedAt',
      'ownWorktree',
    ])) {
      signal?.throwIfAborted();
      if (closedAt === null) continue;
      const parts = await Promise.all([data.session(id), ...(ownWorktree ? [cwd] : [])].map(sizeOf)).catch(() => null);
      if (parts) sizes[id] = parts.reduce((sum, size) => sum + size);
    }
    return sizes;
  }

  sweep({ dryRun, early, discard, thorough }: SweepOptions): Promise<SweepResult> {
    const sweep = async () => {
      // The unreadable file may hold a longer retention than the default.
      if (this.context.settings.problem) throw new Refusal(this.context.settings.problem);
      await this.sessions.reconcileAll();
      const named = discard === undefined ? undefined : this.sessions.get(discard);
      const candidates = named ? [named] : this.sessions.where();
      const isDue = ({ expiresAt, row, state }: Session) =>
        named
          ? state === 'closed' && !row.expired
          : expiresAt !== null && (expiresAt <= Date.now() || row.projectId === early);
      const result: SweepResult = { expired: [], kept: [], freedBytes: 0 };
      const mayExpire = async (session: Session) => {
        const landings = isDue(session) && landingsOf(session);
        const found = await findOnlyCopies(session, landings || undefined);
        if (found) result.kept.push(found);
        // The session may have been pinned meanwhile.
        return isDue(session) && !found;
      };
      if (dryRun) {
        for (const session of candidates) if (await mayExpire(session)) result.expired.push(session.row.id);
        return result;
      }

      if (named) await named.locked((named) => letGo(named, result));
      for (const session of named ? [] : candidates) {
        // Only when asked, since a clone that had to stay would have its remote asked every hour.
        if (thorough && session.row.expired) await session.locked((session) => freeClones(session, result));
        if (!isDue(session)) await mayExpire(session);
        // Under the lock, so that nothing changes between the look and the verdict.
        else await session.locked(async (session) => (await mayExpire(session)) && letGo(session, result));
      }
      const failures = new Set<string>();
      for (const { id, name, root } of this.projects.list()) {
        if (thorough && !named) result.freedBytes += (await this.#freeDeletedClones(root).catch(console.error)) ?? 0;
        const own = candidates.filter(({ row }) => row.projectId === id && result.expired.includes(row.id));
        const leaving = new Set([...own, ...this.#halfExpired(id)]);
        if (leaving.size === 0 && !(thorough && this.#hasStore(id))) continue;
        // One damaged store must not keep the others from expiring.
        await this.#free(id, leaving, result).catch((error) => failures.add(this.#explain(name, error)));
      }
      await this.measure();
      if (failures.size > 0) throw new Refusal([...failures].join('\n'));
      return result;
    };
    // A look need not wait for a long garbage collection.
    return dryRun ? sweep() : this.#sweeps.run(sweep);
  }

  finished(): Promise<void> {
    return this.#sweeps.drained();
  }

  async #free(projectId: string, leaving: Set<Session>, result: SweepResult) {
    const store = await this.context.stores.of(projectId);
    const before = await store.size();
    for (const session of leaving) {
      await store.forget(session.row.id);
      await this.context.events.emit('expiring', session);
    }
    await store.collectGarbage();
    for (const { files } of leaving) await files.remove();
    result.freedBytes += Math.max(0, before - (await store.size()));
  }

  async #freeDeletedClones(root: string) {
    const git = async () => UserGit.in(root, await this.context.environments.of(null, [root]));
    return freeClonesOfDeleted(root, git);
  }

  #explain(project: string, error: unknown) {
    return isDiskFull(error)
      ? `The snapshots could not be cleaned up, because the disk of ${this.context.data.root} is full, and a clean-up needs room to work in. Nothing was lost. Free some space, and try again.`
      : `In ${project}: ${messageOf(error)}`;
  }

  #halfExpired(projectId: string) {
    const isMarked = (id: string) => existsSync(path.join(this.context.data.session(id), EXPIRING));
    return this.sessions.where({ projectId, expired: true }, ({ id }) => isMarked(id));
  }

  #hasStore(projectId: string) {
    return existsSync(this.context.data.store(projectId));
  }

  async #sizeOf(projectId: string) {
    return this.#hasStore(projectId) ? (await this.context.stores.of(projectId)).size() : 0;
  }
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Caller } from '../../../../shared/environment';
import { memo } from '../../../base/memo';
import { Refusal } from '../../../base/refusal';
import { UserGit } from '../../../git';
import { requireProjectFolder } from '../../../projects';
import { refuseNamedPipes, type Core, type Session, type Sessions } from '../../../sessions';
import type { LockedFolders } from '../../../turns';
import { checkoutOf, keptRefsOf, refuseOrphaned, requireSameLock, restoreBranch } from '../../../worktrees';
import { pollerOf } from '../../forge';
import { moveBranch, requireClean } from '../repository/checkout';
import { hiderOf, type Hider } from '../secrets/prompts';
import { tempFolderOf, withCrashNote, withProcessMarker, type BranchMoveNote, type CrashNote } from './crash-notes';
import { findInheritedLandings } from './inherited';
import { landingsOf, type LandingRow } from './rows';
import { TempRepository } from './temp-repository';

/** One session, its repository and its landings, for the length of one request. */
export class LandingContext {
  readonly present: boolean;
  /** Runs in the session's folder while there is one, whose attributes and ignore rules then apply. */
  readonly git: UserGit;
  readonly landings: LandingRow[];
  readonly hideKeys: Hider;
  /** Those of its forks, its parent and their forks, as far as it shares their work. */
  readonly inheritedLandings = memo(() => findInheritedLandings(this));

  constructor(
    readonly sessions: Sessions,
    readonly session: Session,
    readonly main: UserGit,
    readonly signal?: AbortSignal,
    /** Asks the forge about the session's pull request. */
    readonly refreshRequest: () => Promise<void> = async () => {},
  ) {
    this.present = existsSync(session.row.cwd);
    this.git = this.present ? main.at(session.row.cwd) : main;
    this.landings = landingsOf(session);
    this.hideKeys = hiderOf(session);
  }

  /** Holds the folder's lock, so that no prompt or restore comes between. Expired snapshots leave no lock to take. */
  atRest<T>(act: (shared: LockedFolders | null) => Promise<T>): Promise<T> {
    const { session } = this;
    return session.locked(async (session) => {
      await refuseNamedPipes(session);
      if (this.present && session.row.ownWorktree) await requireSameLock(this.git, session.root);
      if (session.row.expired) {
        requireRest(this.#sessionsIn(session.row.cwd));
        return act(null);
      }
      return this.sessions.holdFolders(session, (shared, neighbours) => {
        requireRest(neighbours);
        return act(shared);
      });
    });
  }

  /** Refuses unless `branch` can go from one tree to the other wherever it is checked out. */
  async requireMovable(branch: string, from: string, to: string): Promise<void> {
    const folder = await checkoutOf(this.main, branch);
    if (!folder) return;
    requireRest(this.#sessionsIn(folder));
    await requireClean(this.main.at(folder), branch, from, to);
  }

  /** Whatever writes to the user's repository goes through here, so that the next start can settle it after a crash. */
  withCrashNote<T>(note: CrashNote, git: UserGit, write: (git: UserGit) => Promise<T>): Promise<T> {
    const { projectId } = this.session.row;
    return withCrashNote(this.session.context.data, projectId, note, () => write(withProcessMarker(git, projectId)));
  }

  inTempRepository<T>(branch: string, start: string, work: (temp: TempRepository) => Promise<T>): Promise<T> {
    const lenders = [...new Set([this.git.cwd, this.main.cwd])];
    const place = {
      folder: tempFolderOf(this.session.context.data, this.session.row.projectId),
      branch,
      start,
      lenders,
      signal: this.signal,
    };
    return this.withCrashNote({ kind: 'workbench' }, this.main, (git) => TempRepository.during(git, place, work));
  }

  /** `record` runs once the crash note is on disk, which is how the next start knows to take that record back. */
  moveBranch(move: Omit<BranchMoveNote, 'kind' | 'sessionId'>, why: string, record?: () => void): Promise<void> {
    return this.withCrashNote({ kind: 'move', sessionId: this.session.row.id, ...move }, this.main, (git) => {
      record?.();
      return moveBranch(git, move.branch, move.from, move.to, why);
    });
  }

  /** Keeps something of a landing from git's garbage collection, or with null lets it go. */
  async keep(name: number | string, object: string | null): Promise<void> {
    const ref = `${keptRefsOf(this.session)}${name}`;
    const args = object ? [ref, object] : ['-d', ref];
    await this.withCrashNote({ kind: 'refs' }, this.main, (git) => git.run(['update-ref', ...args])).catch(
      console.error,
    );
  }

  /** Its own and the inherited ones, oldest first. */
  async allLandings(): Promise<LandingRow[]> {
    const inherited = await this.inheritedLandings();
    return inherited.length > 0 ? [...inherited, ...this.landings].sort((a, b) => a.at - b.at) : this.landings;
  }

  of(other: Session): LandingContext {
    return new LandingContext(this.sessions, other, this.main, this.signal);
  }

  /** The project's other sessions. */
  others(): Session[] {
    const { id, projectId } = this.session.row;
    return this.sessions.where({ projectId }, (row) => row.id !== id);
  }

  #sessionsIn(folder: string) {
    return this.sessions.active().filter(({ row }) => row.cwd === path.resolve(folder));
  }
}

/** `read` gives a context as things are when it is called, which for a landing is after its wait in the queue. */
export async function openLanding(core: Core, sessionId: string, caller: Caller | null = null) {
  const { sessions, context } = core;
  const session = sessions.get(sessionId);
  requireProjectFolder(session.root);
  const main = UserGit.in(session.root, await context.environments.ofSession(session.row, caller));
  await sessions.reconcileAll();
  refuseOrphaned(session.row.cwd);
  await session.branch.follow();
  await restoreBranch(session);
  const refreshRequest = () => pollerOf(core).refresh(session, main);
  return {
    session,
    read: (signal?: AbortSignal) => new LandingContext(sessions, session, main, signal, refreshRequest),
  };
}

function requireRest(sessions: Session[]) {
  const busy = sessions.find((one) => one.atWork || one.submitting);
  if (busy) throw new Refusal(`"${busy.row.name}" is in the middle of a turn. ${busy.howToEndTurn}`);
}

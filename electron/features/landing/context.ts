import { existsSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../base/refusal';
import type { UserGit } from '../../git';
import { refuseNamedPipes, type Session, type Sessions } from '../../sessions';
import type { LockedFolders } from '../../turns';
import { requireSameLock } from '../../worktrees';
import { checkoutOf, moveBranch, requireClean } from './checkout';
import { tempWorktreeOf, withCrashNote, withProcessMarker, type BranchMoveNote, type CrashNote } from './crash-notes';
import { landingsOf, type LandingRow } from './rows';
import { TempWorktree } from './temp-worktree';

/** One session, its repository and its landings, for the length of one request. */
export class LandingContext {
  readonly present: boolean;
  /** Runs in the session's folder while there is one, whose attributes and ignore rules then apply. */
  readonly git: UserGit;
  readonly landings: LandingRow[];

  constructor(
    private readonly sessions: Sessions,
    readonly session: Session,
    readonly main: UserGit,
    readonly signal?: AbortSignal,
  ) {
    this.present = existsSync(session.row.cwd);
    this.git = this.present ? main.at(session.row.cwd) : main;
    this.landings = landingsOf(session);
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

  inTempWorktree<T>(start: string, work: (tempWorktree: TempWorktree) => Promise<T>): Promise<T> {
    const lenders = [...new Set([this.git.cwd, this.main.cwd])];
    const place = {
      folder: tempWorktreeOf(this.session.context.data, this.session.row.projectId),
      start,
      lenders,
      signal: this.signal,
    };
    return this.withCrashNote({ kind: 'workbench' }, this.main, (git) => TempWorktree.during(git, place, work));
  }

  moveBranch(move: Omit<BranchMoveNote, 'kind' | 'sessionId'>, why: string): Promise<void> {
    return this.withCrashNote({ kind: 'move', sessionId: this.session.row.id, ...move }, this.main, (git) =>
      moveBranch(git, move.branch, move.from, move.to, why),
    );
  }

  /** Keeps the worktree of landing `n` from git's garbage collection, or with null lets it go. */
  async keepTree(n: number, tree: string | null): Promise<void> {
    const ref = `refs/turnwise/landed/${this.session.row.id}/${n}`;
    const args = tree ? [ref, tree] : ['-d', ref];
    await this.withCrashNote({ kind: 'refs' }, this.main, (git) => git.run(['update-ref', ...args])).catch(
      console.error,
    );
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

function requireRest(sessions: Session[]) {
  const busy = sessions.find((one) => one.atWork || one.submitting);
  if (busy) throw new Refusal(`"${busy.row.name}" is in the middle of a turn. Let it end, or interrupt it.`);
}

import { existsSync } from 'node:fs';
import path from 'node:path';
import type { LandingRow } from '../db/rows';
import { Refusal } from '../refusal';
import type { Context } from '../sessions/context';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { SessionFolders } from '../turns/session-folders';
import { checkoutOf, moveBranch, requireClean } from './checkout';
import type { UserGit } from './git';
import { marked, noted, workbenchOf } from './interrupted';
import { Workbench } from './workbench';

/** One session, its repository and its landings, for the length of one request. */
export class Site {
  readonly present: boolean;
  /** Runs in the session's folder while there is one, whose attributes and ignore rules then apply. */
  readonly git: UserGit;
  readonly landings: LandingRow[];

  constructor(
    readonly context: Context,
    private readonly sessions: Sessions,
    readonly session: Session,
    readonly main: UserGit,
    readonly signal?: AbortSignal,
  ) {
    this.present = existsSync(session.row.cwd);
    this.git = this.present ? main.at(session.row.cwd) : main;
    this.landings = context.database.landings.select({ sessionId: session.row.id });
  }

  /** Holds the folder's lock, so that no prompt or restore comes between. Expired snapshots leave no lock to take. */
  atRest<T>(act: (shared: SessionFolders | null) => Promise<T>): Promise<T> {
    const { session } = this;
    return session.operations.run(async () => {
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

  atWorkbench<T>(start: string, work: (bench: Workbench) => Promise<T>): Promise<T> {
    const { data } = this.context;
    const { projectId } = this.session.row;
    const lenders = [...new Set([this.git.cwd, this.main.cwd])];
    const place = { folder: workbenchOf(data, projectId), start, lenders, signal: this.signal };
    return noted(data, projectId, null, () => Workbench.during(marked(this.main, projectId), place, work));
  }

  moveBranch(branch: string, from: string, to: string, why: string): Promise<void> {
    const { id: sessionId, projectId } = this.session.row;
    return noted(this.context.data, projectId, { sessionId, branch, from, to }, () =>
      moveBranch(marked(this.main, projectId), branch, from, to, why),
    );
  }

  /** Keeps the worktree of landing `n` from git's garbage collection. */
  keptRef(n: number): string {
    return `refs/turnwise/landed/${this.session.row.id}/${n}`;
  }

  #sessionsIn(folder: string) {
    return this.sessions.list().filter(({ row }) => row.cwd === path.resolve(folder));
  }
}

function requireRest(sessions: Session[]) {
  const busy = sessions.find((one) => one.atWork || one.submitting);
  if (busy) throw new Refusal(`"${busy.row.name}" is in the middle of a turn. Let it end, or interrupt it.`);
}

import path from 'node:path';
import { slug } from '../base/names';
import { Serial } from '../base/serial';
import type { SessionRow } from '../db';
import { asAbsent, isPushed, readReflog, upstreamOf, type UserGit } from '../git';
import { contentOf, formerNames, gitDirsOf, REF_TABLES } from '../snapshots';
import { freeBranch, logFaultOf } from '../worktrees';
import type { Context } from './context';
import type { Session } from './session';

/** What the setting for branch names can use. */
export function nameParts({ id, agent }: Pick<SessionRow, 'id' | 'agent'>, title = '') {
  const who = slug(agent, 'agent');
  return { agent: who, id: id.slice(0, 6), name: slug(title, who) };
}

export const branchNameOf = ({ settings }: Context, parts: ReturnType<typeof nameParts>) =>
  settings.values.branchName.replace(/\{(\w+)\}/g, (_, key: keyof typeof parts) => parts[key]);

/** Turnwise deletes or renames only a branch that it made. */
export const hasMadeBranch = ({ branchOrigin }: SessionRow) =>
  branchOrigin === 'made' || branchOrigin === 'provisional';

/** That the old name is gone says too little, since it may have been deleted after a switch. */
async function wasRenamed(git: UserGit, from: string | null, to: string) {
  if (await git.tipOf(`refs/heads/${from}`)) return false;
  const log = await readReflog(git, `refs/heads/${to}`);
  return formerNames(log.map(({ action }) => action)).includes(`refs/heads/${from}`);
}

/** Keeps the session's `branch` the one that its folder is on. */
export class SessionBranch {
  /** What git's record of HEAD held at the last look, which spares asking git. */
  #head: string | undefined;
  readonly #work = new Serial();

  constructor(private readonly session: Session) {}

  /** Catches up with a rename or a switch. A detached HEAD, as in a rebase, changes nothing. */
  follow(): Promise<void> {
    return this.#inTurn(() => this.#follow());
  }

  /** Names a provisional branch after the first prompt, unless it has been pushed. */
  nameAfter(title: string): Promise<void> {
    return this.#inTurn(async () => {
      await this.#follow();
      const { row, context } = this.session;
      if (row.branchOrigin !== 'provisional' || !row.branch) return;
      this.session.update({ branchOrigin: 'made' });
      const git = await this.session.git();
      const wanted = branchNameOf(context, nameParts(row, title));
      if (wanted === row.branch || (await isPushed(git, row.branch)) || (await upstreamOf(git, row.branch))) return;
      await git.run(['branch', '--move', '--', row.branch, await freeBranch(git, wanted, [])]);
      await this.#follow();
    });
  }

  /** Notes that Turnwise has moved the session to a branch of its own making. */
  markMade(branch: string): void {
    this.session.update({ branch, branchOrigin: 'made' });
  }

  #inTurn(job: () => Promise<void>) {
    return this.#work.run(job).catch(logFaultOf(this.session));
  }

  async #follow() {
    const { session } = this;
    const { cwd, folderGone, first, branch: old, branchOrigin } = session.row;
    if (folderGone || !first) return;
    const { own } = gitDirsOf(cwd);
    const head = ['HEAD', REF_TABLES].map((file) => contentOf(path.join(own, file))).join('');
    if (!head || head === this.#head) return;
    if (head !== `ref: refs/heads/${old}\n`) {
      const git = await session.git();
      const branch = await git.currentBranch().catch(asAbsent);
      if (branch && branch !== old) {
        const renamed = branchOrigin === 'provisional' ? 'made' : branchOrigin;
        session.update({ branch, branchOrigin: (await wasRenamed(git, old, branch)) ? renamed : 'switched' });
      }
    }
    this.#head = head;
  }
}

import type { FileVersion } from '../../../../shared/snapshots';
import { toText, type BytePath } from '../../../base/byte-paths';
import { memo } from '../../../base/memo';
import { readReflog } from '../../../git';
import { MODE, type Position } from '../../../snapshots';
import type { LandingContext } from './context';
import { RepositoryHistory } from './repository-history';
import { mainClone, ownClone } from './submodules';

/** Where a session has been, by its snapshots and by git. */
export class SessionHistory extends RepositoryHistory {
  /** `heads` end the session's history now. */
  constructor(
    readonly context: LandingContext,
    heads: string[],
  ) {
    const { baseCommit, createdAt } = context.session.row;
    super(context.git, baseCommit, heads, Math.floor(createdAt / 1000));
  }

  /** The moves of HEAD since the session began. A removed worktree leaves only those of its branch. */
  readonly reflog = memo(async () => {
    const { git, present, session } = this.context;
    const log = await readReflog(git, present ? 'HEAD' : `refs/heads/${session.row.branch}`);
    return log.filter(({ at }) => at >= this.startedAt);
  });

  /** The snapshots around each turn and before each restore, oldest first. */
  readonly snapshots = memo(async () => {
    const { session } = this.context;
    if (session.row.expired) return [];
    const restores = session.timeline.restoreRows();
    const after = (n: number) => restores.filter(({ afterTurn }) => afterTurn === n).map(({ safety }) => safety);
    const turns = session.timeline.turns().flatMap(({ n, pre, post }) => [pre, post, ...after(n)]);
    const ids = [session.row.first, ...after(0), ...turns, session.row.latest].filter((id) => id !== null);
    const store = await session.store();
    const snapshots: { id: string; position: Position }[] = [];
    for (const id of ids.filter((one, index) => one !== ids[index - 1])) {
      snapshots.push({ id, position: (await store.edits(id, id)).position });
    }
    return snapshots;
  });

  async mainReflog() {
    const { main, session } = this.context;
    return session.row.ownWorktree ? readReflog(main, 'HEAD') : [];
  }

  /**
   * The commits that Turnwise made to land this session, or to undo that. A merge is compared with its second parent,
   * where the base joined a pull request.
   */
  async landedCommits() {
    const commits = new Map<string, string>();
    for (const { head, before, heads, revert } of await this.context.allLandings()) {
      const ranges = [[head, '--not', before, ...heads], ...(revert ? [['--no-walk', revert]] : [])];
      for (const range of ranges) {
        for (const line of await this.git.lines(['rev-list', '--parents', '--ignore-missing', ...range, '--'])) {
          const [commit = '', ...parents] = line.split(' ');
          commits.set(commit, parents.at(-1) ?? '');
        }
      }
    }
    return commits;
  }

  async reverting() {
    return this.context.present ? this.git.resolve('REVERT_HEAD') : null;
  }

  async clonesOf(tree: string, folder: BytePath) {
    return { own: await ownClone(this.context, tree, folder), main: await mainClone(this.context, tree, folder) };
  }

  protected override async pastHeads() {
    const positions = (await this.snapshots()).flatMap(({ position: { head, merging } }) => [head, merging]);
    return [...(await this.commits()), ...positions.filter((head) => head !== null)];
  }

  protected override async readVersions(file: BytePath) {
    const versions = await super.readVersions(file);
    const cleaned = new Map<string, FileVersion>();
    for (const { id, position } of await this.snapshots()) {
      const raw = await (await this.context.session.store()).version(id, toText(file));
      if (raw && !cleaned.has(raw.blob)) cleaned.set(raw.blob, await asAdded(this.context, file, raw));
      const heads = [position.head, position.merging].filter((head) => head !== null);
      versions.push({ version: raw && cleaned.get(raw.blob)!, heads });
    }
    await this.texts.load(versions.map(({ version }) => version));
    return versions;
  }
}

/** A snapshot's raw file, put into the user's repository through its filters. */
export async function asAdded(
  { git, session }: LandingContext,
  file: BytePath,
  raw: FileVersion,
): Promise<FileVersion> {
  const content = await (await session.store()).bytes(raw.blob);
  return { mode: raw.mode, blob: await git.writeBlob(content, raw.mode === MODE.link ? undefined : toText(file)) };
}

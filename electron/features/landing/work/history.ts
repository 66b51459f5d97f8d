import type { FileVersion } from '../../../../shared/snapshots';
import { toText, type BytePath } from '../../../base/byte-paths';
import { memo } from '../../../base/memo';
import { readReflog, type UserGit } from '../../../git';
import { MODE, type Position } from '../../../snapshots';
import type { LandingContext } from './context';
import { TextCache } from '../repository/text-cache';
import type { Version } from '../repository/trees';

/** A file as the session once had it, and the commits that its history then ended in. */
export interface PastVersion {
  version: Version;
  heads: string[];
}

/** Where a session has been, by its snapshots and by git. Nothing is read until it is asked for. */
export class SessionHistory {
  readonly texts: TextCache;
  /** In seconds, as git counts. */
  readonly startedAt: number;
  readonly #versions = new Map<BytePath, Promise<PastVersion[]>>();
  readonly #descendants = new Map<string, Set<string>>();

  /** `heads` end the session's history now. */
  constructor(
    readonly context: LandingContext,
    readonly heads: string[],
  ) {
    this.texts = new TextCache(context.git);
    this.startedAt = Math.floor(context.session.row.createdAt / 1000);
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

  /** Oldest first. They show what the snapshots miss: the steps inside a turn. */
  readonly commits = memo(async () => {
    const { git, session } = this.context;
    const range = [this.heads[0]!, '--not', session.row.baseCommit, '--'];
    const line = await git.lines(['rev-list', '--first-parent', '--ignore-missing', ...range]);
    return [...new Set([...(await this.reflog()).map(({ commit }) => commit), ...line])].toReversed();
  });

  /** A file's versions in the session's commits and then in its snapshots, each oldest first. */
  versions(file: BytePath): Promise<PastVersion[]> {
    if (!this.#versions.has(file)) this.#versions.set(file, this.#readVersions(file));
    return this.#versions.get(file)!;
  }

  async #readVersions(file: BytePath) {
    const commits = await this.commits();
    const committed = await versionsIn(this.context.git, commits, file);
    const versions: PastVersion[] = commits.map((commit, index) => ({ version: committed[index]!, heads: [commit] }));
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

  /** Whether the session's history held `commit` when it had this version. */
  async knew({ heads }: PastVersion, commit: string): Promise<boolean> {
    if (!this.#descendants.has(commit)) {
      const positions = (await this.snapshots()).flatMap(({ position: { head, merging } }) => [head, merging]);
      const tips = new Set([...(await this.commits()), ...positions.filter((head) => head !== null)]);
      const args = ['rev-list', '--ancestry-path', '--ignore-missing', '--stdin'];
      const later = await this.context.git.lines(args, { input: `${[...tips, `^${commit}`].join('\n')}\n` });
      this.#descendants.set(commit, new Set([commit, ...later]));
    }
    return heads.some((head) => this.#descendants.get(commit)!.has(head));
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

/** The content of one file in each of some commits or trees. Git does not tell its mode this way. */
export async function versionsIn(git: UserGit, commits: string[], file: BytePath): Promise<Version[]> {
  const names = commits.map((commit) => `${commit}:${file}`);
  const check = ['cat-file', '--batch-check=%(objecttype) %(objectname)'];
  // Git takes one name a line.
  const answers = file.includes('\n')
    ? []
    : await git.lines(check, { input: Buffer.from(names.map((name) => `${name}\n`).join(''), 'latin1') });
  return commits.map((_, index) => {
    const blob = /^blob (\w+)$/.exec(answers[index] ?? '')?.[1];
    return blob ? { blob, mode: MODE.file } : null;
  });
}

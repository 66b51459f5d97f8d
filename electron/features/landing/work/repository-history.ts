import type { BytePath } from '../../../base/byte-paths';
import { memo } from '../../../base/memo';
import type { ReflogEntry, UserGit } from '../../../git';
import { MODE } from '../../../snapshots';
import { TextCache } from '../repository/text-cache';
import type { Version } from '../repository/trees';

/** A file as the session once had it, and the commits that its history then ended in. */
export interface PastVersion {
  version: Version;
  heads: string[];
}

/** The session's and the main checkout's clones of a submodule. */
export interface Clones {
  own: UserGit | null;
  main: UserGit | null;
}

/** Where a session has been in one repository, the project's or a submodule's. Nothing is read until it is asked for. */
export abstract class RepositoryHistory {
  readonly texts: TextCache;
  readonly #versions = new Map<BytePath, Promise<PastVersion[]>>();
  readonly #descendants = new Map<string, Set<string>>();

  constructor(
    readonly git: UserGit,
    /** What the session began on. */
    readonly baseCommit: string,
    /** They end the session's history now. */
    readonly heads: string[],
    /** In seconds, as git counts. */
    readonly startedAt: number,
  ) {
    this.texts = new TextCache(git);
  }

  /** The moves of HEAD since the session began. */
  abstract readonly reflog: () => Promise<ReflogEntry[]>;

  /** The moves of HEAD in the main checkout, unless the session works there. */
  abstract mainReflog(): Promise<ReflogEntry[]>;

  /** The session's commits that have landed, each with the parent to compare it with. */
  abstract landedCommits(): Promise<Map<string, string>>;

  /** The commit that an unfinished `git revert` takes back, if that is part of what lands. */
  abstract reverting(): Promise<string | null>;

  abstract clonesOf(tree: string, folder: BytePath): Promise<Clones>;

  /** Oldest first. They show what the snapshots miss: the steps inside a turn. */
  readonly commits = memo(async () => {
    const range = [this.heads[0]!, '--not', this.baseCommit, '--'];
    const line = await this.git.lines(['rev-list', '--first-parent', '--ignore-missing', ...range]);
    return [...new Set([...(await this.reflog()).map(({ commit }) => commit), ...line])].toReversed();
  });

  /** A file's versions in the session's commits and then in its snapshots, each oldest first. */
  versions(file: BytePath): Promise<PastVersion[]> {
    if (!this.#versions.has(file)) this.#versions.set(file, this.readVersions(file));
    return this.#versions.get(file)!;
  }

  protected async readVersions(file: BytePath): Promise<PastVersion[]> {
    const commits = await this.commits();
    const committed = await versionsIn(this.git, commits, file);
    await this.texts.load(committed);
    return commits.map((commit, index) => ({ version: committed[index]!, heads: [commit] }));
  }

  /** Every commit that the session's history has ended in. */
  protected pastHeads(): Promise<string[]> {
    return this.commits();
  }

  /** Whether the session's history held `commit` when it had this version. */
  async knew({ heads }: PastVersion, commit: string): Promise<boolean> {
    if (!this.#descendants.has(commit)) {
      const tips = new Set(await this.pastHeads());
      const args = ['rev-list', '--ancestry-path', '--ignore-missing', '--stdin'];
      const later = await this.git.lines(args, { input: `${[...tips, `^${commit}`].join('\n')}\n` });
      this.#descendants.set(commit, new Set([commit, ...later]));
    }
    return heads.some((head) => this.#descendants.get(commit)!.has(head));
  }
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

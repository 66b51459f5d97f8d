import { toText, type BytePath } from '../../../base/byte-paths';
import { memo } from '../../../base/memo';
import { readReflog, type Edit, type UserGit } from '../../../git';
import { MODE } from '../../../snapshots';
import { userName } from '../repository/user-name';
import { RepositoryHistory, type Clones } from './repository-history';
import { cloneIn } from './submodules';

/** What a reflog calls the making of a commit, unlike a move to one that was there already. */
const MADE = /^(?!.*: Fast-forward$)(commit|revert|cherry-pick|am|merge|pull|rebase)\b/;

type Move = Pick<Edit, 'before' | 'after'>;

interface Place extends Clones {
  /** The submodule's commit that the session began on, and the one that it links to now. */
  baseCommit: string;
  head: string;
  /** How the session's earlier landings moved the submodule. */
  landed: Move[];
}

/** A session's past in a submodule. It goes by commits alone, since a snapshot does not say which one a submodule was at. */
export class SubmoduleHistory extends RepositoryHistory {
  constructor(
    git: UserGit,
    private readonly place: Place,
    startedAt: number,
  ) {
    super(git, place.baseCommit, [place.head], startedAt);
  }

  readonly reflog = memo(async () => {
    const log = this.place.own ? await readReflog(this.place.own, 'HEAD') : [];
    return log.filter(({ at }) => at >= this.startedAt);
  });

  async mainReflog() {
    const { own, main } = this.place;
    return main && (await main.gitFolder()) !== (await own?.gitFolder()) ? readReflog(main, 'HEAD') : [];
  }

  async landedCommits() {
    const commits = new Map<string, string>();
    for (const { before, after } of this.place.landed) {
      if (before?.mode !== MODE.submodule || after?.mode !== MODE.submodule) continue;
      for (const [commit, parent] of await this.#ownCommits(before.blob, after.blob, '--no-merges'))
        commits.set(commit, parent);
    }
    return commits;
  }

  async reverting() {
    return null;
  }

  async clonesOf(tree: string, folder: BytePath) {
    const inner = async (clone: UserGit | null) => {
      const known = clone && ((await clone.resolve(tree)) ?? (await clone.resolve(this.baseCommit)));
      return clone && known ? cloneIn(clone, known, folder) : null;
    };
    return { own: await inner(this.place.own), main: await inner(this.place.main) };
  }

  /** The names of the files that the session's own commits have changed since `from`. */
  async changedSince(from: string): Promise<Set<string>> {
    const commits = [...(await this.#ownCommits(from, this.place.head)).keys()];
    if (commits.length === 0) return new Set();
    const diff = ['diff-tree', '--stdin', '--no-commit-id', '--root', '-m', '-r', '-z', '--name-only'];
    const input = `${commits.join('\n')}\n`;
    return new Set(
      (await this.git.fields([...diff, '--no-renames', '--ignore-submodules=none'], { input })).map(toText),
    );
  }

  /** With their first parents. The user's name counts too, since a fork's clone has no log of its parent's commits. */
  async #ownCommits(from: string, to: string, ...options: string[]) {
    const made = new Set((await this.reflog()).flatMap(({ action, commit }) => (MADE.test(action) ? commit : [])));
    const user = await userName(this.git);
    const format = ['--no-show-signature', '--encoding=UTF-8', '--format=%H %P%x00%aN'];
    const commits = new Map<string, string>();
    if (!(await this.git.resolve(to))) return commits;
    for (const line of await this.git.lines(['log', ...format, ...options, '--ignore-missing', to, `^${from}`, '--'])) {
      const [ids = '', author] = line.split('\0');
      const [commit = '', parent = ''] = ids.split(' ');
      if (made.has(commit) || author === user) commits.set(commit, parent);
    }
    return commits;
  }
}

import { toBytes, toText, type BytePath } from '../../base/byte-paths';
import type { SessionRow } from '../../db';
import { parseEdits, UserGit, type Edit, type Git } from '../../git';
import { MODE, sameVersion, type Edits, type SnapshotEdits } from '../../snapshots';
import type { LandingRow } from '../landing';

/** A session's edits since its first snapshot, which already holds what the set-up made. */
export interface SessionEdits extends SnapshotEdits {
  row: SessionRow;
  /** The session's landings that are not undone. */
  landings: LandingRow[];
}

const commitsOf = ({ position, landings }: SessionEdits) =>
  [position.head, position.merging, landings.at(-1)?.head].flatMap((commit) => commit ?? []);

/** Whether a session lacks a file that `edits` change, as after a rename. It spares most pairs git's search for those. */
async function lacksSome(work: SessionEdits, edits: Edits) {
  const paths = [...edits.values()].flatMap(({ path, before }) => (before ? [path] : []));
  return [...(await work.versionsOf(paths)).values()].includes(null);
}

/** A session's edits, counted from the end of `earlier` ones. A file that is as it was at first has been put back. */
async function editsAfter(
  work: SessionEdits,
  earlier: Edit[],
  read?: (path: BytePath, version: Edit['before']) => Promise<Buffer>,
): Promise<Edits> {
  const edits: Edits = new Map(work.edits);
  const versions = await work.versionsOf(earlier.map(({ path }) => path));
  for (const { path, after: before } of earlier) {
    const after = versions.get(path);
    if (after === undefined || sameVersion(before, after)) edits.delete(path);
    else edits.set(path, { path, before, after, readBefore: read && (() => read(path, before)) });
  }
  return edits;
}

/** Tells a session's own edits from those that came with commits. It only ever reads the user's repository. */
export class OwnWork {
  readonly #git: Git;
  /** For the length of one look at a project, in which many pairs ask the same. */
  readonly #answers = new Map<string, Promise<BytePath[]>>();

  constructor(root: string) {
    this.#git = UserGit.reader(root);
  }

  /**
   * The edits of each that the other has yet to meet, under the names that the files have in the later start.
   * `inherited` are those that two relatives made before they parted.
   */
  async unshared(one: SessionEdits, other: SessionEdits, inherited: SnapshotEdits | null): Promise<[Edits, Edits]> {
    const starts = [await this.#startingPoint(one, other), await this.#startingPoint(other, one)] as const;
    const ownOf = async (start: string, work: SessionEdits) => {
      const edits = await this.#since(start, work);
      return inherited ? this.#sinceParting(inherited, start, { ...work, edits }) : edits;
    };
    const [ours, theirs] = [await ownOf(starts[0], one), await ownOf(starts[1], other)];
    if (starts[0] === starts[1] || !((await lacksSome(other, ours)) || (await lacksSome(one, theirs))))
      return [ours, theirs];
    return (await this.#holds([starts[0]], starts[1]))
      ? [ours, await this.#renamed(theirs, starts[1], starts[0])]
      : [await this.#renamed(ours, starts[0], starts[1]), theirs];
  }

  async #renamed(edits: Edits, from: string, to: string): Promise<Edits> {
    const fields = await this.#ask([
      'diff-tree',
      '-r',
      '-z',
      '--find-renames',
      '--diff-filter=R',
      '--name-status',
      from,
      to,
    ]);
    const renamed = new Map(edits);
    for (let at = 0; at + 2 < fields.length; at += 3) {
      const [edit, path] = [edits.get(fields[at + 1]!), fields[at + 2]!];
      if (!edit || edits.has(path)) continue;
      renamed.delete(edit.path);
      renamed.set(path, { ...edit, path });
    }
    return renamed;
  }

  /** Leaves out what came with the commits up to `start`. */
  async #since(start: string, work: SessionEdits): Promise<Edits> {
    const { baseCommit } = work.row;
    if (start === baseCommit) return work.edits;

    const fields = await this.#ask(['diff-tree', '-r', '-z', '--no-renames', baseCommit, start]);
    const arrived = parseEdits(fields).filter(
      (edit) => ![edit.before, edit.after].some((one) => one?.mode === MODE.submodule),
    );
    return editsAfter(work, arrived, (path, version) => this.#checkedOut(path, version));
  }

  /** Leaves out what both relatives have. A file that commits have changed since then goes by `start` instead. */
  async #sinceParting(inherited: SnapshotEdits, start: string, work: SessionEdits): Promise<Edits> {
    const { baseCommit } = work.row;
    const [then = baseCommit] = await this.#ask(['merge-base', inherited.position.head ?? baseCommit, start]);
    const arrived = new Set(await this.#ask(['diff-tree', '-r', '-z', '--no-renames', '--name-only', then, start]));
    return editsAfter(
      work,
      [...inherited.edits.values()].filter(({ path }) => !arrived.has(path)),
    );
  }

  /** The `merge` attribute of each path, as a landing of `work` would read it, or `driver` for one of the user's own. */
  async mergeAttributes({ row }: SessionEdits, paths: BytePath[]): Promise<string[]> {
    // The folder may be gone.
    const answers = await UserGit.reader(row.cwd)
      .attributeOf(paths, 'merge')
      .catch(() => []);
    const keys = await this.#ask(['config', '--name-only', '--get-regexp', '^merge\\..*\\.driver$']);
    return paths.map((_, index) => {
      const name = answers[index] ?? 'unspecified';
      return keys.some((key) => key === `merge.${name}.driver`) ? 'driver' : name;
    });
  }

  /** The commit or tree from which the session's own work starts. */
  async #startingPoint(work: SessionEdits, other: SessionEdits): Promise<string> {
    const fork = await this.#fork(work, other);
    for (const { head, tree } of work.landings.toReversed()) {
      // Landing leaves the session's branch where it was, so only an update brings a landing into the fork.
      if (await this.#holds([fork], head)) break;
      if (await this.#holds(commitsOf(other), head)) return tree;
    }
    return fork;
  }

  async #fork(
    { row: { baseCommit, baseBranch }, position, landings }: SessionEdits,
    other: SessionEdits,
  ): Promise<string> {
    const head = position.merging ?? position.head;
    if (!head || head === baseCommit) return baseCommit;
    const branch = landings.at(-1)?.branch ?? baseBranch;
    const refs = [`refs/heads/${branch}`, `refs/remotes/${branch}`, `refs/remotes/*/${branch}`];
    const tips = branch ? await this.#ask(['for-each-ref', '--format=%(objectname)', ...refs]) : [];
    const known = await this.#existing([baseCommit, ...tips, ...commitsOf(other)]);
    return (await this.#ask(['merge-base', head, ...known]))[0] ?? baseCommit;
  }

  async #holds(commits: string[], commit: string): Promise<boolean> {
    return (await this.#ask(['merge-base', commit, ...(await this.#existing(commits))]))[0] === commit;
  }

  #existing(commits: string[]): Promise<string[]> {
    return this.#ask(['rev-list', '--no-walk', '--ignore-missing', ...new Set(commits), '--']);
  }

  /** With the line ends and filters of a checkout, as snapshots hold it. */
  async #checkedOut(path: BytePath, version: Edit['before']): Promise<Buffer> {
    return (await this.#git.run(['cat-file', '--filters', `--path=${toText(path)}`, version!.blob])).output;
  }

  /** Commits that git has since collected, or that have no common history, give an empty answer. */
  #ask(args: string[]): Promise<BytePath[]> {
    const key = args.join(' ');
    const options = { expect: [0, 1, 128, 129] };
    const run = () =>
      args.includes('-z')
        ? this.#git.fields(args, options)
        : this.#git.lines(args, options).then((ids) => ids.map(toBytes));
    const answer = this.#answers.get(key) ?? run();
    this.#answers.set(key, answer);
    return answer;
  }
}

import { toText, type BytePath } from '../../../base/byte-paths';
import { parseEdits, readReflog } from '../../../git';
import { MODE, syntaxErrors } from '../../../snapshots';
import type { LandingContext } from '../work/context';
import { SessionHistory } from '../work/history';
import { versionsIn } from '../work/repository-history';
import { hasLeftMarker, MARKER_LIKE, newMarkersIn, type Marker } from '../repository/markers';
import type { CommitSlice } from './replay';
import { wordsOf } from '../repository/text-cache';
import { pathOfStage, same, type Files, type Version } from '../repository/trees';
import type { WorkingState } from '../work/working-state';

const CODE = /\.([cm]?[jt]sx?|py|rs|go|java|c|h|cc|cpp|php)$/;

const versionOfStage = (record: string) => ({ mode: record.slice(0, 6), blob: record.split(' ')[1]! });

/** A test's fixture stands in a string or a comment, and so is no error. */
async function breakSyntax(file: BytePath, lines: string[], markers: Marker[]) {
  const errorsIn = (some: string[]) => syntaxErrors(toText(file), Buffer.from(some.join('\n'), 'latin1'));
  // A whole conflict may be a fixture of its own, for a tool that resolves such.
  const lone = new Set(markers.flatMap(({ at, block }) => (block ? [] : at)));
  return (
    lone.size > 0 &&
    CODE.test(file) &&
    (await errorsIn(lines)) > (await errorsIn(lines.filter((_, at) => !lone.has(at))))
  );
}

const holdsLine = (lines: string[], line: string) => lines.some((one) => one.trim() === line.trim());

export const findUnresolved = (context: LandingContext, work: WorkingState, tip: string) =>
  new OpenConflicts(new SessionHistory(context, work.heads), work, tip).files();

/** Finds what conflicts have left in a session's files. `tip` is the base, whose own lines are never the session's fault. */
export class OpenConflicts {
  #recorded?: Promise<BytePath[][]>;
  #origins?: Promise<Map<BytePath, BytePath>>;

  constructor(
    private readonly past: SessionHistory,
    private readonly work: WorkingState,
    private readonly tip: string,
  ) {}

  /** The files that still hold a marker, or a conflict that can have none. */
  async files(): Promise<string[]> {
    const { context } = this.past;
    const { tree, stages } = this.work;
    const open = new Set<BytePath>();
    for (const file of new Set(stages.map(pathOfStage))) {
      const sides = stages.filter((record) => pathOfStage(record) === file && /^100\d+ \w+ [23]\t/.test(record));
      // A binary or deleted file has no markers to remove, so only `git add` or `git rm` says that it is settled.
      if (sides.length < 2 || (await context.git.readBlob(versionOfStage(sides[0]!).blob)).includes(0)) open.add(file);
    }

    for (const file of await this.markedBetween(await this.#fork(), tree)) open.add(file);
    return [...open].map(toText).sort();
  }

  /** The files that gain a marker from one tree to the other. */
  async markedBetween(from: string, to: string): Promise<BytePath[]> {
    const search = ['diff-tree', '-r', '-z', '--no-renames', '--no-textconv', '--text', `-G${MARKER_LIKE}`, from, to];
    const edits = parseEdits(await this.past.context.git.fields(search));
    await this.past.texts.load(edits.map(({ after }) => after));
    const sizes = await this.#sizes(edits.map(({ path }) => path));
    const marked: BytePath[] = [];
    for (const { path, after } of edits)
      if (await this.#isMarked(path, after, sizes.get(path) ?? null)) marked.push(path);
    return marked;
  }

  /** Leaves each file's versions with markers out, so that its edits join the first commit in which it has none. */
  async keepOutOf(slices: CommitSlice[]): Promise<CommitSlice[]> {
    await this.past.texts.load(slices.flatMap(({ files }) => [...files.values()]));
    const sizes = await this.#sizes([...new Set(slices.flatMap(({ files }) => [...files.keys()]))]);
    const held: Files = new Map();
    for (const [index, { files, before }] of slices.entries()) {
      for (const [file, version] of files) {
        if (held.has(file)) before.set(file, held.get(file) ?? null);
        held.delete(file);
        const changesAgain = slices.slice(index + 1).some((later) => later.files.has(file));
        const marked = changesAgain && (await this.#isMarked(file, version, sizes.get(file) ?? null));
        if (marked) held.set(file, before.get(file) ?? null);
        if (marked || same(before.get(file), version)) files.delete(file);
      }
    }
    return slices.filter(({ files }) => files.size > 0);
  }

  async #fork() {
    const args = ['merge-base', this.tip, ...this.work.heads];
    return (await this.past.context.git.lines(args, { expect: [0, 1] }))[0] ?? this.tip;
  }

  /** The file that each renamed or copied one came from. */
  async #readOrigins() {
    const args = ['diff-tree', '-r', '-z', '-C30%', '--name-status', '--diff-filter=RC'];
    const fields = await this.past.context.git.fields([...args, await this.#fork(), this.work.tree]);
    return new Map(fields.flatMap((name, at) => (at % 3 === 2 ? [[name, fields[at - 1]!] as const] : [])));
  }

  async #sizes(files: BytePath[]) {
    const sizes = files.length > 0 ? await this.past.context.git.attributeOf(files, 'conflict-marker-size') : [];
    return new Map(files.map((file, index) => [file, Number(sizes[index]) || null]));
  }

  async #isMarked(file: BytePath, version: Version, size: number | null): Promise<boolean> {
    const { texts, context } = this.past;
    const lines = version?.mode === MODE.link ? [] : await texts.lines(version);
    const all = newMarkersIn(lines, size, []);
    if (all.length === 0) return false;
    const read = (versions: Version[]) =>
      texts.load(versions).then(() => Promise.all(versions.map((one) => texts.lines(one))));
    // A conflict may be older than the file's name.
    const origin = (await (this.#origins ??= this.#readOrigins())).get(file);
    const names = origin ? [file, origin] : [file];
    const readIn = async (commits: string[]) => {
      const [own, older] = await Promise.all(names.map((name) => versionsIn(context.git, commits, name)));
      return read(own!.map((one, at) => one ?? older?.[at] ?? null));
    };
    const [start = [], base = []] = await readIn([context.session.row.baseCommit, this.tip]);
    const fresh = newMarkersIn(lines, size, [start, base]);
    if (fresh.length === 0) return false;
    if (await breakSyntax(file, lines, fresh)) return true;

    const stashes = (await readReflog(context.git, 'refs/stash')).map(({ commit }) => commit);
    const past = await Promise.all(names.map((name) => this.past.versions(name)));
    const earlier = await read(past.flat().map((one) => one.version));
    const versions = [...new Set([...earlier, ...(await readIn([...this.work.heads, ...stashes]))])];
    const conflicts: string[][][] = [];
    const neighbours = all.flatMap(({ above, below }) => [above[0] ?? '', below[0] ?? '']);
    const telling = neighbours.filter((line) => wordsOf([line]).length > 0 && !holdsLine(start, line));
    for (const stages of await (this.#recorded ??= this.#readRecorded())) {
      await texts.load(stages.map(versionOfStage));
      for (const name of new Set(stages.map(pathOfStage))) {
        const sides = await read(stages.filter((record) => pathOfStage(record) === name).map(versionOfStage));
        // Another file's conflict counts if a line that it was about has moved here with a marker.
        const isDisputed = (line: string) => new Set(sides.map((side) => holdsLine(side, line))).size > 1;
        if (names.includes(name) || telling.some(isDisputed)) conflicts.push(sides);
      }
    }
    return hasLeftMarker(lines, { name: file, size, start, base, versions, conflicts });
  }

  /** The conflicts that git can still tell of, as lists of stages: open, settled in the index, or committed. */
  async #readRecorded() {
    const { git, present, session } = this.past.context;
    const recorded = [this.work.stages, present ? await git.fields(['ls-files', '--resolve-undo', '-z']) : []];
    const range = ['--ignore-missing', ...this.work.heads, '--not', this.tip, session.row.baseCommit, '--'];
    const merges = (await git.lines(['rev-list', '--merges', '--parents', ...range])).map((line) =>
      line.split(' ').slice(1),
    );
    for (const parents of [...merges, this.work.heads].filter(({ length }) => length === 2)) {
      const args = ['merge-tree', '--write-tree', '-z', '--no-messages', '--allow-unrelated-histories', ...parents];
      recorded.push((await git.fields(args, { expect: [0, 1] })).slice(1).filter(Boolean));
    }
    return recorded;
  }
}

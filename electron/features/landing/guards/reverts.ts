import type { Revert } from '../../../../shared/landing';
import type { FileChange } from '../../../../shared/snapshots';
import { toBytes, type BytePath } from '../../../base/byte-paths';
import { MODE } from '../../../snapshots';
import { listBaseChanges, type BaseChange } from './base-changes';
import { BaseHunk, proximityTest, squeezed } from './base-hunk';
import type { PastVersion, RepositoryHistory } from '../work/repository-history';
import { orderTakenBack } from './line-order';
import { movedTest, restyledTest, staleTest } from './moved-lines';
import { holdsAll, holdsAny, without, type TextCache } from '../repository/text-cache';
import { same, type Version } from '../repository/trees';

/** What a landing or a restore would write. */
export interface Rewrite {
  changes: FileChange[];
  /** A landing's versions are in the user's repository already, and can be read in one go. */
  isLanding?: boolean;
  /** The id of a version's very bytes in the user's repository, without the conversion of `convert`. */
  idOf(blob: string): string;
  /** A version of a file, as the user's repository has it. */
  convert(file: BytePath, version: Version): Promise<Version>;
  /** A version's lines, without the conversion of `convert`. */
  lines(version: Version): Promise<string[]>;
  /** The lines that all the changes add, by which code that only moved is known. */
  addedLines(): Promise<string[]>;
}

interface FileRewrite {
  /** The file's name after the rewrite. */
  path: BytePath;
  from: Version;
  to: Version;
  /** Whether the whole rewrite adds all of these lines, so that they only moved. */
  addsSomewhere(lines: string[]): Promise<boolean>;
  /** Whether the whole rewrite adds the place of this hunk as it was before. */
  addsStale(hunk: BaseHunk): Promise<boolean>;
  addedLines(): Promise<string[]>;
}

/** Fewer lines that leave a file have no place of a commit in them, with its neighbours. */
const LEAST_SPLIT_LINES = 2;
/** A file that gets this much shorter has given code to another, or lost it. */
const LEAST_SHRINKING = 8;

const isGuarded = ({ origin }: BaseChange) => origin === 'elsewhere' || origin === 'recent';

/**
 * The commits in the history of `tips` that are not the session's, and that `rewrite` takes back wholly or in part.
 * Only content counts, so it is all one how a change reached the session and how it left.
 */
export async function findReverts(past: RepositoryHistory, tips: string[], rewrite: Rewrite): Promise<Revert[]> {
  const nameOf = ({ oldPath, path }: FileChange) => oldPath ?? path;
  const namesOf = (changes: FileChange[]) => changes.map(nameOf).map(toBytes);
  const edited = rewrite.isLanding ? rewrite.changes.filter(({ before, after }) => before && after) : [];
  const histories = await listBaseChanges(past, tips, namesOf(rewrite.changes), namesOf(edited));
  let tests:
    | Promise<{ isMoved: ReturnType<typeof movedTest>; isStale: ReturnType<typeof staleTest>; added: string[] }>
    | undefined;
  const ofAdded = () =>
    (tests ??= rewrite.addedLines().then((added) => ({ isMoved: movedTest(added), isStale: staleTest(added), added })));
  const addsSomewhere = async (lines: string[]) => (await ofAdded()).isMoved(lines);
  const addsStale = async (hunk: BaseHunk) => (await ofAdded()).isStale(hunk);

  // A restore only brings back what the session had, and the landing judges that.
  const isWatched = (change: BaseChange) =>
    isGuarded(change) || (!!rewrite.isLanding && change.isLatest && !!change.before);
  const arrived = [...histories.values()].flat().filter(isWatched);
  const shared = rewrite.changes.filter((change) => histories.get(toBytes(nameOf(change)))!.some(isWatched));
  await past.texts.load(
    [...arrived, ...(rewrite.isLanding ? shared : [])].flatMap(({ before, after }) => [before, after]),
  );
  const reverts = new Map<string, Revert>();
  for (const change of rewrite.changes) {
    const [name, path] = [toBytes(nameOf(change)), toBytes(change.path)];
    const history = histories.get(name)!;
    const written = change.after && rewrite.idOf(change.after.blob);
    const watched = history.filter(isWatched);
    const goesBack = history.some((one) => one.before?.blob === written);
    if (!goesBack && (watched.length === 0 || (await isClear(past.texts, rewrite, change, watched)))) continue;
    const file = {
      path,
      addsSomewhere,
      addsStale,
      addedLines: async () => (await ofAdded()).added,
      from: await rewrite.convert(name, change.before),
      to: await rewrite.convert(path, change.after),
    };
    for (const { commit, author, subject } of await takenBack(past, file, history, watched)) {
      if (!reverts.has(commit)) reverts.set(commit, { commit, author, subject, files: [] });
      reverts.get(commit)!.files.push(nameOf(change));
    }
  }
  return [...reverts.values()];
}

/** Whether a plain edit is far from all that commits did to its file, as most are. This starts no process. */
async function isClear(
  texts: TextCache,
  rewrite: Rewrite,
  { oldPath, before, after }: FileChange,
  watched: BaseChange[],
) {
  if (oldPath || before?.mode !== after?.mode) return false;
  const [from, to] = [await rewrite.lines(before), await rewrite.lines(after)];
  const isNear = proximityTest(texts, from, to);
  for (const change of watched) {
    // A filter, such as that of LFS, leaves the two with no line in common.
    if ((await isNear(change)) || !holdsAny(from, await texts.lines(change.after))) return false;
  }
  return true;
}

async function takenBack(past: RepositoryHistory, file: FileRewrite, history: BaseChange[], watched: BaseChange[]) {
  const { texts } = past;
  const { from, to } = file;
  // What the session started with is its to edit and delete, short of going back to an earlier version of the file, or
  // taking back all that one of its last commits did to it.
  const returnsTo = to ? history.findIndex(({ before }) => before?.blob === to.blob) : -1;
  const skipped = history.slice(0, returnsTo + 1);
  const foreign = history.filter((change) => {
    const { origin, before, after } = change;
    if (skipped.includes(change)) return origin === 'older' || isGuarded(change);
    return origin === 'elsewhere' || (watched.includes(change) && before && after);
  });
  if (foreign.length === 0) return [];
  const landed = history.filter(({ origin }) => origin === 'landed');
  await texts.load([from, to, ...[...foreign, ...landed].flatMap(({ before, after }) => [before, after])]);
  const edit = await texts.difference(from, to);
  const own = await Promise.all(landed.map(({ before, after }) => texts.difference(before, after)));
  const [ownAdded, ownRemoved] = [own.flatMap(({ added }) => added), own.flatMap(({ removed }) => removed)];
  // A landing that was rebased, or squashed by a forge, is another commit with the same lines.
  const isOwn = ({ added, removed }: BaseHunk) => {
    const [brought, taken] = [without(added, removed), without(removed, added)];
    return brought.length > 0 ? holdsAll(ownAdded, brought) : taken.length > 0 && holdsAll(ownRemoved, taken);
  };

  const lines = { from: await texts.lines(from), to: await texts.lines(to) };
  const isNear = proximityTest(texts, lines.from, lines.to);
  const orderOf = async ({ before, after }: BaseChange) =>
    orderTakenBack({ from: await texts.lines(before), to: await texts.lines(after) }, lines);
  const isOwnOrder = (await Promise.all(landed.map(orderOf))).some((taken) => taken !== 'none');
  const found: BaseChange[] = [];
  for (const [index, change] of foreign.entries()) {
    const { before, after, origin } = change;
    if (landed.some((one) => same(one.before, before) && same(one.after, after))) continue;
    const made = await texts.difference(before, after);
    const isSkipped = skipped.includes(change);
    const isOnlyOrder = made.added.length + made.removed.length === 0;
    const isClose = await isNear(change);
    const order = !change.merged && !isOwnOrder && isClose ? await orderOf(change) : 'none';
    if (origin === 'elsewhere' ? order !== 'none' : order === 'all' && isOnlyOrder) {
      found.push(change);
      continue;
    }
    // Of a merge, only the lines that neither parent had are its own.
    const merged = change.merged && (await texts.lines(change.merged));
    const near = isClose ? await BaseHunk.between(texts, before, after) : [];
    const hunks = near.filter((hunk) => !isOwn(hunk) && !(merged && holdsAll(merged, hunk.added)));
    if (edit.removed.length >= LEAST_SPLIT_LINES && (await movesStale(file, edit, hunks))) {
      found.push(change);
      continue;
    }
    if (origin !== 'elsewhere' && !to) continue;
    if (origin === 'older' && edit.added.length === 0) continue;
    // To delete what has long been there is plain work. To put back what it replaced is not.
    if (origin === 'older' && !isSkipped && !holdsAny(squeezed(edit.added), squeezed(made.removed))) continue;
    const earlier = foreign.slice(index).map((one) => one.before);
    if (origin !== 'elsewhere' && !isSkipped) {
      if (await takesBackAll(past, file, change, hunks, earlier)) found.push(change);
      continue;
    }
    let taken = !merged && reversesShape(file, change, isOnlyOrder);
    taken ||= origin === 'elsewhere' && (await bypassesSubmodule(past, file, change));
    for (const hunk of hunks) taken ||= await takesBack(past, file, change, hunk, earlier);
    if (taken) found.push(change);
  }
  return found;
}

/** Whether the place of one of these hunks leaves the file, and turns up elsewhere as it was before. */
async function movesStale(
  file: FileRewrite,
  { removed, added }: Record<'removed' | 'added', string[]>,
  hunks: BaseHunk[],
) {
  const hasShrunk = hunks.length > 0 && removed.length - added.length >= LEAST_SHRINKING;
  const isRestyled = hasShrunk && restyledTest(removed, await file.addedLines());
  for (const hunk of hunks) {
    if (!((await file.addsStale(hunk)) || (isRestyled && isRestyled(hunk))) || !(await hunk.placeIn(file.from)))
      continue;
    if (hunk.added.length === 0) return true;
    const edit = await hunk.editBetween(file.from, file.to);
    if (edit?.whole && (hunk.removed.length > 0 || !(await file.addsSomewhere(edit.kept)))) return true;
  }
  return false;
}

/** For what no line shows: a name, a mode, or, where a commit left the `sameLines`, their order or their endings. */
function reversesShape({ path, from, to }: FileRewrite, { before, after, oldPath }: BaseChange, sameLines: boolean) {
  if (oldPath === path || (sameLines && same(from, after) && same(to, before))) return true;
  return !!before && !!after && before.mode !== after.mode && from?.mode === after.mode && to?.mode === before.mode;
}

/** Whether the session moves a submodule to a commit that lacks the one that the base moved it to. */
async function bypassesSubmodule(past: RepositoryHistory, { path, from, to }: FileRewrite, { after }: BaseChange) {
  const own = to?.mode === MODE.submodule && same(from, after) && (await past.clonesOf(past.heads[0]!, path)).own;
  return !!own && !!after && !!(await own.resolve(to.blob)) && !(await own.isAncestor(after.blob, to.blob));
}

/** Hunks that the base no longer has do not count. */
async function takesBackAll(
  past: RepositoryHistory,
  file: FileRewrite,
  change: BaseChange,
  hunks: BaseHunk[],
  earlier: Version[],
) {
  let any = false;
  for (const hunk of hunks) {
    if (!(await hunk.placeIn(file.from))) continue;
    if (!(await takesBack(past, file, change, hunk, earlier))) return false;
    any = true;
  }
  return any;
}

/** `earlier` are the base's versions of the file from before the commit. */
async function takesBack(
  past: RepositoryHistory,
  file: FileRewrite,
  change: BaseChange,
  hunk: BaseHunk,
  earlier: Version[],
) {
  const { from, to } = file;
  const edit = await hunk.editBetween(from, to);
  if (!edit) return false;
  const undone =
    (await hunk.isReversed(from, to)) ||
    (await hunk.isOverwritten(from, to, earlier)) ||
    (edit.whole && !hunk.livesOnIn(edit.added) && (await wasDropped(past, file, change, hunk)));
  const onlyRemoves = hunk.removed.length === 0 || edit.added.length === 0;
  return undone && !(onlyRemoves && (await file.addsSomewhere(edit.kept)));
}

/**
 * Tells a conflict resolved with "ours", or a stale copy, from an edit of the base's lines: it left the place as the
 * session had it before the commit came. That is judged at the step in which the lines went, whatever followed.
 */
async function wasDropped(
  past: RepositoryHistory,
  { path, from, to }: FileRewrite,
  change: BaseChange,
  hunk: BaseHunk,
) {
  const [older, later]: [Version[], PastVersion[]] = [[change.before], []];
  for (const one of await past.versions(path)) {
    if (await past.knew(one, change.commit)) later.push(one);
    // The session may have given the file this name only afterwards.
    else if (one.version || !to) older.push(one.version);
  }
  let [holder, first] = [from, to];
  for (const { version } of later.toReversed()) {
    if (await hunk.placeIn(version)) {
      holder = version;
      break;
    }
    if (version) first = version;
  }
  return (
    (await hunk.isOverwritten(from, to, older)) ||
    (await hunk.isOverwritten(from, first, older)) ||
    hunk.isReversed(holder, first)
  );
}

// What was uncommitted in the user's checkout when a session began there is the user's, and not the session's work.
import { toBytes, toText, type BytePath } from '../../../base/byte-paths';
import type { Edit } from '../../../git';
import { MODE } from '../../../snapshots';
import { beganInCheckout } from '../../forks';
import type { LandingContext } from './context';
import { asAdded } from './history';
import {
  diffTrees,
  editTree,
  hasEdits,
  listTree,
  mergeFile,
  same,
  type Files,
  type Version,
} from '../repository/trees';

interface Trees {
  /** The worktree, what it shares with the branch, and the branch. */
  work: string;
  shared: string;
  tip: string;
  /** The branch has a landing of the session, for which the user has had their say. */
  hasLanded: boolean;
}

export interface Uncommitted {
  /** The worktree less that work, where the two can be parted. */
  without: string;
  files: BytePath[];
  /** Those of the files in which the session has built on it, or may have. */
  tangled: BytePath[];
}

/** The files of the commit that the session's folder was on at its first snapshot. */
export async function committedAtStart({ git, session }: LandingContext, first: string): Promise<Files> {
  const head = await (await session.store()).head(first);
  const commit = (head && (await git.resolve(head))) || (await git.resolve(session.row.baseCommit));
  return commit ? listTree(git, commit) : new Map();
}

/** `snapshot` is the session's last. */
export async function findUncommitted(
  context: LandingContext,
  snapshot: string | null,
  trees: Trees,
): Promise<Uncommitted> {
  const { git, session } = context;
  const edits = beganInCheckout(session) ? await diffTrees(git, trees.shared, trees.work) : [];
  const changed = edits.filter(({ before, after }) => ![before?.mode, after?.mode].includes(MODE.submodule));
  const { first } = session.row;
  if (changed.length === 0 || !first || !snapshot) {
    const files = changed.map(({ path }) => path);
    return { without: trees.work, files, tangled: files };
  }

  const earlierEditOf = await earlierEdits(context, first, snapshot);
  const [shared, tip] = await Promise.all([listTree(git, trees.shared), listTree(git, trees.tip)]);
  const parted: Files = new Map();
  const tangled: BytePath[] = [];
  for (const { path, after: now } of changed) {
    const earlier = await earlierEditOf(path, now);
    if (earlier === 'unknown') tangled.push(path);
    // A file that the session has deleted brings none of it, and the user may have committed it since.
    if (!earlier || earlier === 'unknown' || (!now && earlier.after) || (await hasEdits(git, tip, [earlier]))) continue;
    const common = shared.get(earlier.path) ?? null;
    const withIt = await mergeFile(git, earlier.before, common, earlier.after);
    if (withIt === undefined ? trees.hasLanded : same(withIt, common)) continue;
    const without = withIt === undefined ? undefined : await mergeFile(git, withIt, now, common);
    if (without === undefined) tangled.push(path);
    else if (!same(without, now)) parted.set(path, without);
  }
  return { without: await editTree(git, trees.work, parted), files: [...parted.keys(), ...tangled].sort(), tangled };
}

/** Tells what was uncommitted of a file at the first snapshot, under the name that it had then. */
async function earlierEdits(context: LandingContext, first: string, snapshot: string) {
  const store = await context.session.store();
  const committed = await committedAtStart(context, first);
  const changes = await store.changes(first, snapshot, Number.MAX_SAFE_INTEGER);
  const byPath = new Map(changes.map((change) => [toBytes(change.path), change]));
  const unseen = new Set((await store.notCovered(first)).map(({ path }) => toBytes(path)));
  return async (file: BytePath, now: Version): Promise<Edit | 'unknown' | null> => {
    if (unseen.has(file)) return 'unknown';
    const change = byPath.get(file);
    const path = change?.oldPath ? toBytes(change.oldPath) : file;
    const before = committed.get(path) ?? null;
    const raw = change ? change.before : await store.version(first, toText(file));
    // No snapshot has it, as when it is too large.
    if (!raw && !change && now) return null;
    let after = raw;
    if (raw && raw.blob !== before?.blob) after = !change && now ? now : await asAdded(context, path, raw);
    // Git may be set to take no notice of modes.
    if (after && before && before.mode === now?.mode) after = { ...after, mode: before.mode };
    return same(before, after) ? null : { path, before, after };
  };
}

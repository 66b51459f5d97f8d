// Another session may have brought one of this session's turns over, and landed it. Git cannot tell, so the turn would
// be listed again, and would conflict with what that session went on to do to its lines.
import type { Edit, UserGit } from '../../git';
import { keyOfPick, originOf } from '../../sessions';
import type { LandingContext } from './context';
import { asAdded } from './history';
import { holds } from './holds';
import { landingsOf, type LandingRow } from './rows';
import { editTree, hasEdits, listTree, mergeFile, type Files } from './trees';

export interface LandedPick {
  /** One of this session's turns, and what it changed. */
  turn: number;
  edits: Edit[];
  /** The session that brought it over, and its landing. */
  sessionName: string;
  landing: LandingRow;
}

/** Oldest turn first. One that is undone here was moved, and this session must not take it off the base. */
export async function findLandedPicks(context: LandingContext): Promise<LandedPick[]> {
  const { session, git } = context;
  if (session.row.expired) return [];
  const picks: LandedPick[] = [];
  for (const other of context.others()) {
    const landings = landingsOf(other).filter(({ undone }) => !undone);
    if (!landings.at(-1)?.turns.some((turn) => typeof turn === 'string')) continue;
    for (const { n, picked, safety, result } of other.timeline.restoreRows()) {
      const hasPick = ({ turns }: LandingRow) => turns.includes(keyOfPick({ n }));
      const landing = landings[landings.findLastIndex((one) => !hasPick(one)) + 1];
      if (!picked || !landing || originOf(session, picked.n).sessionId !== picked.sessionId) continue;
      const [turn] = session.timeline.turns({ n: picked.n });
      if (!turn?.pre || !turn.post || turn.undone || turn.partlyUndone.length > 0) continue;
      const edits = await editsBetween(context, turn.pre, turn.post);
      // A conflict may have been settled against a part of it.
      const brought = other.row.expired ? [] : await editsBetween(context, safety, result);
      const cameWhole =
        brought.length > 0 && (await hasEdits(git, new Map(brought.map(({ path, after }) => [path, after])), edits));
      if (cameWhole || (await treeHas(git, landing.tree, edits)))
        picks.push({ turn: turn.n, edits, sessionName: other.row.name, landing });
    }
  }
  return picks.sort((a, b) => a.turn - b.turn);
}

/**
 * Adds the picks that `tip` has to the base of a merge, and lists them. In doubt a turn does not count, which can lead
 * to a conflict but loses nothing.
 */
export async function withLandedPicks(
  git: UserGit,
  picks: LandedPick[],
  { common, fork, tip }: Record<'common' | 'fork' | 'tip', string>,
) {
  const picked: LandedPick[] = [];
  for (const pick of picks) {
    if (picked.some(({ turn }) => turn === pick.turn) || !(await holds(git, tip, pick.landing))) continue;
    if (await hasLostSome(git, tip, pick.edits)) continue;
    // After an update from the base, the fork itself has the landing.
    const next = (await holds(git, fork, pick.landing)) ? common : await withEdits(git, common, pick.edits);
    if (!next) continue;
    common = next;
    picked.push(pick);
  }
  return { common, picked };
}

async function editsBetween(context: LandingContext, from: string, to: string) {
  const edits: Edit[] = [];
  for (const { path, before, after } of (await (await context.session.store()).edits(from, to)).edits.values()) {
    const cleaned = async (raw: Edit['after']) => raw && asAdded(context, path, raw);
    edits.push({ path, before: await cleaned(before), after: await cleaned(after) });
  }
  return edits;
}

const treeHas = async (git: UserGit, tree: string, edits: Edit[]) =>
  !!(await git.resolve(tree, 'tree')) && hasEdits(git, await listTree(git, tree), edits);

async function hasLostSome(git: UserGit, tip: string, edits: Edit[]) {
  const files = await listTree(git, tip);
  for (const { path, before, after } of edits)
    if (await hasEdits(git, files, [{ path, before: after, after: before }])) return true;
  return false;
}

/** Null if one of them does not fit, as when it builds on a turn that has not landed. */
async function withEdits(git: UserGit, tree: string, edits: Edit[]) {
  const [all, files]: [Files, Files] = [await listTree(git, tree), new Map()];
  for (const { path, before, after } of edits) {
    const merged = await mergeFile(git, before, all.get(path) ?? null, after);
    if (merged === undefined) return null;
    files.set(path, merged);
  }
  return editTree(git, tree, files);
}

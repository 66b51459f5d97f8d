import type { TurnKey } from '../../../../shared/turns';
import { ancestorsOf } from '../../../base/byte-paths';
import type { Edit } from '../../../git';
import { MODE } from '../../../snapshots';
import { beganInCheckout, type Parting } from '../../forks';
import type { LandingContext } from './context';
import { asAdded } from './history';
import { broughtTurns } from './landable-turns';
import type { InheritedLanding } from './rows';
import { listSpans } from './steps';
import { editTree, hasEdits, listTree, mergeFile, type Files } from '../repository/trees';
import { committedAtStart } from './uncommitted';

/**
 * What a relative's landing holds of the history before the two parted: the files as they were then, less what it did
 * not land. Null if that is no turn, or once the snapshots cannot tell.
 */
export async function sharedPartOf(
  context: LandingContext,
  landing: InheritedLanding,
  parting: Parting,
): Promise<InheritedLanding | null> {
  const { git, session } = context;
  const { first, expired } = session.row;
  const brought = broughtTurns(session).flatMap(({ n, startedAt }) => (startedAt <= parting.at ? n : []));
  const isShared = (turn: TurnKey) => (typeof turn === 'number' ? turn <= parting.turns : brought.includes(turn));
  const turns = landing.turns.filter(isShared);
  if (turns.length === 0 || expired || !first) return null;
  const store = await session.store();
  const position = await store.head(parting.snapshot).catch(() => null);
  const head = position && (await git.resolve(position));
  if (!head) return null;

  const committed = await listTree(git, head);
  async function editsBetween(from: string, to: string) {
    const edits: Edit[] = [];
    for (const { path, before, after } of (await store.edits(from, to)).edits.values()) {
      if (ancestorsOf(path).some((folder) => committed.get(folder)?.mode === MODE.submodule)) continue;
      const cleaned = async (raw: Edit['after']) => raw && asAdded(context, path, raw);
      edits.push({ path, before: await cleaned(before), after: await cleaned(after) });
    }
    return edits;
  }
  const all = await editsBetween(first, parting.snapshot);
  const files: Files = new Map(all.map(({ path, after }) => [path, after]));

  const spans = listSpans(session, parting.snapshot);
  const shared = spans.slice(0, spans.findLastIndex(({ turn }) => turn && isShared(turn)) + 1);
  const next = spans[shared.length];
  if (next && !next.turn && next.to === parting.snapshot && next.afterTurn === parting.turns) shared.push(next);
  for (const { turn, afterTurn, undone, from, to } of shared.toReversed()) {
    if (turn ? turns.includes(turn) : afterTurn < landing.afterTurn) continue;
    for (const { path, before, after } of await editsBetween(from, to)) {
      const now = (files.has(path) ? files : committed).get(path) ?? null;
      const without = await mergeFile(git, after, now, before);
      // In doubt less counts as landed, which can lead to a conflict but loses nothing.
      files.set(path, without !== undefined ? without : undone ? now : before);
    }
  }
  if (beganInCheckout(session) && (await git.resolve(landing.tree, 'tree'))) {
    // What the user had not committed before the first turn has landed only if they said so.
    const [atStart, landed] = await Promise.all([committedAtStart(context, first), listTree(git, landing.tree)]);
    for (const { path, before: after } of all) {
      const before = atStart.get(path) ?? null;
      if (await hasEdits(git, landed, [{ path, before, after }])) continue;
      const without = await mergeFile(git, after, files.get(path) ?? null, before);
      if (without !== undefined) files.set(path, without);
    }
  }
  const state = { tree: await editTree(git, head, files), heads: [head], upTo: parting.at };
  return { ...landing, ...state, turns, afterTurn: Math.min(landing.afterTurn, parting.turns) };
}

import type { TurnKey } from '../../../shared/turns';
import { ancestorsOf } from '../../base/byte-paths';
import type { Edit } from '../../git';
import { MODE } from '../../snapshots';
import type { Parting } from '../forks';
import type { LandingContext } from './context';
import { asAdded } from './history';
import { broughtTurns } from './landable-turns';
import type { InheritedLanding } from './rows';
import { listSpans } from './steps';
import { editTree, listTree, mergeFile, type Files } from './trees';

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
  const files: Files = new Map((await editsBetween(first, parting.snapshot)).map(({ path, after }) => [path, after]));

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
  const state = { tree: await editTree(git, head, files), heads: [head], upTo: parting.at };
  return { ...landing, ...state, turns, afterTurn: Math.min(landing.afterTurn, parting.turns) };
}

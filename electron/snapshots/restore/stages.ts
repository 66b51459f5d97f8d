import type { BytePath } from '../../base/byte-paths';
import { sameSource, type FolderHistory } from '../history/history';
import type { Choices } from '../reversal/settlement';
import { readSnapshot, type Snapshot } from '../objects/snapshot';
import { planRestore, type Plan, type PlanContext, type Reversal, type Unplannable } from './plan';
import type { RestoreMove } from './restore';

/** One move of a restore, planned. */
export interface Stage {
  move: RestoreMove;
  reversal: Reversal;
  plan: Plan;
  /** Set where something came in during the span and stays: the files in which some of its own work stays with that. */
  mixed?: BytePath[];
}

/** Plans one move in a folder that the moves before it have brought to `now`. */
export async function planMove(
  context: PlanContext,
  history: FolderHistory,
  move: RestoreMove,
  now: Snapshot,
  choices: Choices = {},
): Promise<Stage | Unplannable> {
  const { objects } = context;
  const span =
    move.post === null ? null : move.forwards ? { pre: move.post, post: move.pre } : { pre: move.pre, post: move.post };
  const own =
    span && !move.oops && move.by?.kind !== 'incoming'
      ? await history.ownStart({ ...span, startedAt: move.startedAt })
      : null;
  const read = async (id: string): Promise<Snapshot> => {
    const snapshot = await readSnapshot(objects, own && id === span?.pre ? own.pre : id);
    // What a snapshot could not see is unknown, so it stays as it is.
    const { attributes, directoryAttributes, links } = snapshot.lacksAttributes ? now : snapshot;
    return { ...snapshot, attributes, directoryAttributes, links };
  };
  const reversal = { ...move, pre: await read(move.pre), post: move.post === null ? now : await read(move.post), now };
  const step = async () =>
    (await history.steps()).findIndex(
      ({ pre, post, by }) => pre === (own ?? span)?.pre && post === span?.post && sameSource(by, move.by ?? by),
    );
  const plan = await planRestore(context, reversal, {
    history,
    step,
    choices,
    whole: own ? await readSnapshot(objects, span!.pre) : undefined,
  });
  return 'unmerged' in plan ? plan : { move, reversal, plan, mixed: own?.mixed };
}

import type { Turn, TurnKey } from '../../../../shared/turns';
import { keyOfPick, type Session } from '../../../sessions';
import { standingPicks } from '../../../turns';

type Facts = 'prompt' | 'ownWords' | 'startedBy' | 'startedAt' | 'files' | 'undone' | 'partlyUndone' | 'pre' | 'post';

/** A turn as a landing sees it: one of the session's, or one that was brought over, which starts when that was done. */
export interface LandableTurn extends Pick<Turn, Facts> {
  n: TurnKey;
  broughtFrom?: { n: number; sessionName: string };
}

export function broughtTurns({ timeline }: Session): (LandableTurn & { afterTurn: number })[] {
  const restores = timeline.restoreRows();
  const standing = standingPicks(restores);
  return restores.flatMap(({ picked, presence, n, at, afterTurn, files, safety, result }) => {
    if (!picked) return [];
    const { prompt, ownWords, startedBy } = picked;
    const place = { n: keyOfPick({ n }), broughtFrom: picked, startedAt: at, afterTurn, pre: safety, post: result };
    return {
      ...place,
      prompt,
      ownWords,
      startedBy,
      files,
      ...(presence ?? { undone: !standing.has(n), partlyUndone: [] }),
    };
  });
}

/** Oldest first. */
export function landableTurns(session: Session): LandableTurn[] {
  const brought = broughtTurns(session);
  const after = (n: number) => brought.filter(({ afterTurn }) => afterTurn === n);
  return [...after(0), ...session.timeline.turns().flatMap((turn) => [turn, ...after(turn.n)])];
}

/** How many of these the session's own count of turns takes in. */
export const countNumbered = (turns: LandableTurn[]) => turns.filter(({ broughtFrom }) => !broughtFrom).length;

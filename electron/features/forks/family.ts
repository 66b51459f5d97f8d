import type { Session } from '../../sessions';
import { forkRowOf, forksTable, type Parting } from './rows';

/** The other sessions that descend from the same one, or are it, each with the end of the history that the two share. */
export function relativesOf({ context: { database }, row }: Session): { sessionId: string; parting: Parting }[] {
  const forks = database.table(forksTable).select();
  const own = forks.find(({ sessionId }) => sessionId === row.id)?.lineage ?? [];
  const firstId = own[0]?.parentId ?? row.id;
  const family = [
    { sessionId: firstId, lineage: [] },
    ...forks.filter(({ lineage }) => lineage[0]?.parentId === firstId),
  ];
  return family.flatMap(({ sessionId, lineage }) => {
    const between = [...lacking(own, lineage), ...lacking(lineage, own)];
    // A fork may be cut within the turns that its parent has inherited.
    const [parting] = between.sort((a, b) => a.at - b.at);
    return parting ? { sessionId, parting } : [];
  });
}

const lacking = (all: Parting[], others: Parting[]) =>
  all.filter(({ forkId }) => !others.some((one) => one.forkId === forkId));

/** Whether its first snapshot is of the user's own checkout, with whatever was uncommitted there. */
export const beganInCheckout = ({ context, row }: Session) =>
  !row.ownWorktree || !!forkRowOf(context.database, row.id)?.beganInCheckout;

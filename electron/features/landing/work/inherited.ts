// A squash hides from git that the base has work which a session shares with its forks, its parent or their forks. That
// work would land twice, and changes to it would conflict or be passed over. So their landings count as the session's,
// as far as it shares them.
import { relativesOf } from '../../forks';
import type { LandingContext } from './context';
import { keptLandingsTable, landingsOf, type InheritedLanding } from './rows';
import { sharedPartOf } from './shared-part';

const nameOf = ({ sessionId, n }: InheritedLanding) => `${sessionId}-${n}`;

/** Oldest first. */
export async function findInheritedLandings(context: LandingContext): Promise<InheritedLanding[]> {
  const { session, sessions } = context;
  const table = session.context.database.table(keptLandingsTable);
  const keptBy = (sessionId: string) => table.select({ sessionId }).map(({ landing }) => landing);
  const inherited = new Map(keptBy(session.row.id).map((landing) => [nameOf(landing), landing]));
  for (const { sessionId, parting } of relativesOf(session)) {
    const relative = sessions.find(sessionId);
    if (!relative) continue;
    const own = landingsOf(relative).map((one) => ({ ...one, sessionName: relative.row.name, upTo: one.at }));
    for (const landing of [...own, ...keptBy(sessionId)]) {
      const known = inherited.get(nameOf(landing));
      if (known && known.upTo >= Math.min(landing.upTo, parting.at)) continue;
      const part = landing.upTo <= parting.at ? landing : await sharedPartOf(context, landing, parting);
      if (part) inherited.set(nameOf(part), part);
    }
  }
  return [...inherited.values()].sort((a, b) => a.at - b.at);
}

/** Gives the relatives of a session that is being deleted their own copies of what they know through it. */
export async function handOnLandings(context: LandingContext): Promise<void> {
  const { session, sessions } = context;
  const table = session.context.database.table(keptLandingsTable);
  for (const relative of relativesOf(session).flatMap(({ sessionId }) => sessions.find(sessionId) ?? [])) {
    const heir = context.of(relative);
    for (const landing of await heir.inheritedLandings()) {
      if (landing.sessionId !== session.row.id && sessions.find(landing.sessionId)) continue;
      await heir.keep(nameOf(landing), landing.tree);
      table.put({ sessionId: relative.row.id, name: nameOf(landing) }, { landing });
    }
  }
}

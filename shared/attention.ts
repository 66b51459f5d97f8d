import type { Session, Workspace } from './workspace';

/** Why a session needs the user. */
export interface Need {
  /** Stands for one event, so that it is announced once. */
  id: string;
  kind: 'blocked' | 'failed' | 'finished';
  /** For people: "wants permission". */
  text: string;
  since: number;
  /** The user has looked. Only a need that waits for an answer outlasts that. */
  seen: boolean;
}

export type Needy = Session & { need: Need };

const URGENCY: Need['kind'][] = ['blocked', 'failed', 'finished'];

/** The sessions that need the user: the most urgent first, and then those that have waited longest. */
export const needingUser = (sessions: Session[]): Needy[] =>
  sessions
    .filter((session): session is Needy => session.need !== null)
    .sort(({ need: a }, { need: b }) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind) || a.since - b.since);

export interface Notice {
  sessionId: string;
  title: string;
  body: string;
}

/** The needs of the last workspace, by session. Null before the first, whose needs are old news. */
type Known = ReadonlyMap<string, string> | null;

/** What to announce of a new workspace, and the sessions whose notice is out of date. */
function noticesOf(known: Known, { sessions, projects, agents, preferences }: Workspace) {
  const unseen = needingUser(sessions).filter(({ need }) => !need.seen);
  const now = new Map(unseen.map(({ id, need }) => [id, need.id]));
  const fresh = known && preferences.notifications ? unseen.filter(({ id, need }) => known.get(id) !== need.id) : [];
  const show = fresh.map(({ id, name, agent, projectId, need }): Notice => {
    const who = agents?.find((each) => each.id === agent)?.name ?? agent;
    const where = projects.find((each) => each.id === projectId)?.label;
    return { sessionId: id, title: name, body: `${who} in ${where}: ${need.text}` };
  });
  const withdraw = [...(known ?? [])].flatMap(([id, need]) => (now.get(id) === need ? [] : id));
  return { known: now, show, withdraw };
}

/** Returns the function to give each workspace to. `show` returns what takes its notice away again. */
export function notifier(show: (notice: Notice) => (() => void) | undefined): (workspace: Workspace) => void {
  let known: Known = null;
  const shown = new Map<string, (() => void) | undefined>();
  return (workspace) => {
    const notices = noticesOf(known, workspace);
    known = notices.known;
    for (const id of notices.withdraw) {
      shown.get(id)?.();
      shown.delete(id);
    }
    for (const notice of notices.show) shown.set(notice.sessionId, show(notice));
  };
}

/** The number for a badge or a title: sessions with something that the user has not seen. */
export const badgeCount = ({ sessions, preferences }: Workspace) =>
  preferences.notifications ? sessions.filter(({ need }) => need && !need.seen).length : 0;

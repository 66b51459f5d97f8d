import { setTimeout as delay } from 'node:timers/promises';
import { preferences } from '../../../shared/settings';
import { isOpen, type Session as SessionView, type WorkspaceUpdate } from '../../../shared/workspace';
import type { Features } from '../../features/all';
import type { Core, Session } from '../../sessions';

/** Changes that come within this time of one another reach a client as one. */
const FRAME_MS = 16;
/** With hundreds of open sessions, describing them must not take the time of the terminals. */
const REST_RATIO = 10;

export const problemsOf = ({ context, projects }: Core): string[] =>
  [projects.git?.problem, context.settings.problem, ...context.stores.problems].flatMap((each) => each ?? []);

/** A removed project's sessions are kept, but no client sees them. */
export const describeListed = (core: Core, sessions: Session[]) =>
  sessions.flatMap((session) => (core.projects.isListed(session.row.projectId) ? core.describe(session) : []));

/** Sends every session at first, or every open one, and from then on only those that have changed. */
export async function* watchWorkspace(
  core: Core,
  features: Features,
  onlyOpen: boolean,
  signal?: AbortSignal,
): AsyncGenerator<WorkspaceUpdate> {
  const { context, projects, sessions } = core;
  const changed = new Set<Session>();
  /** By id, each open session as this client has it. */
  const sentSessions = new Map<string, string>();
  const sent = { shared: '', basis: '' };
  const isNews = (view: SessionView) => {
    const [before, text] = [sentSessions.get(view.id), JSON.stringify(view)];
    if (isOpen(view)) sentSessions.set(view.id, text);
    else sentSessions.delete(view.id);
    return text !== before;
  };

  // A function of its own, since a generator would hold on to the closed sessions that it has described.
  function nextUpdate(): WorkspaceUpdate | null {
    const shared = {
      projects: projects.listed(),
      agents: context.agents.agents,
      problems: problemsOf(core),
      preferences: preferences.parse(context.settings.values),
      ...features.describeWorkspace(),
    };
    // Closed sessions depend on these too: whether they are listed, and when they expire.
    const basis = JSON.stringify([shared.projects.map(({ id }) => id), context.settings.values.retentionDays]);
    const complete = basis !== sent.basis;
    const due = complete ? (onlyOpen ? sessions.active() : sessions.where()) : [...changed];
    changed.clear();
    if (complete) sentSessions.clear();
    const removed = due.map(({ row }) => row.id).filter((id) => !sessions.find(id));
    for (const id of removed) sentSessions.delete(id);
    const views = describeListed(
      core,
      due.filter(({ row }) => !removed.includes(row.id)),
    ).filter(isNews);

    const text = JSON.stringify(shared);
    const same = !complete && text === sent.shared && views.length + removed.length === 0;
    Object.assign(sent, { shared: text, basis });
    return same ? null : { ...shared, sessions: views, removed, complete };
  }

  const stopListening = sessions.onChange((session) => changed.add(session));
  try {
    for await (const _ of context.changes.watch(signal)) {
      const began = performance.now();
      const update = nextUpdate();
      const rest = update?.complete ? 0 : (performance.now() - began) * REST_RATIO;
      if (update) yield update;
      await delay(Math.max(FRAME_MS, rest));
    }
  } finally {
    stopListening();
  }
}

import { SERVER_TAB, type SessionBase } from '../../shared/workspace';
import type { Session } from './session';

/** What clients see of a session, before the features add to it. */
export function baseViewOf(session: Session): SessionBase {
  const { row, watching, timeline } = session;
  const { id, projectId, name, agent, cwd, branch, ownWorktree, createdAt, closedAt } = row;
  const { port, first, latest, addDirs, folderGone, pinned, expired } = row;
  const terminals = session.beside.states;
  return {
    id,
    projectId,
    name,
    agent,
    takesPrompts: session.takesPrompts,
    cwd,
    startIn: row.startIn,
    branch,
    ownWorktree,
    state: session.state,
    blockedOn: watching?.state.blockedOn ?? null,
    exitCode: session.run?.exitCode ?? null,
    suspended: session.suspended,
    setup: session.setup.state,
    warnings: row.warnings,
    port,
    launches: session.context.launches.get(id) ?? 0,
    terminals,
    shell: terminals.find(({ tab }) => tab !== SERVER_TAB) ?? null,
    shellInUse: session.shellInUse,
    createdAt,
    closedAt,
    workingSince: watching?.workingSince ?? null,
    ...timeline.totals,
    usage: timeline.usage,
    first,
    latest,
    addDirs,
    queue: session.queue.prompts,
    note: session.note.text,
    progress: watching?.progress ?? null,
    problem: folderGone ? null : (watching?.problem ?? null),
    folderGone,
    pinned,
    expiresAt: session.expiresAt,
    expired,
  };
}

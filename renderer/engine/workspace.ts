import { isLive, isOpen, type Agent, type Session, type Workspace } from '../../shared/workspace';
import { useEngine } from './connection';

// The window is drawn only once a workspace has come.
export const useWorkspace = () => useEngine((engine) => engine.workspace!);
export const currentWorkspace = () => useEngine.getState().workspace!;

/** A session outlives its agent's entry in the settings, so there may be none. */
export const agentOf = (session: Session, { agents }: Workspace): Agent | undefined =>
  agents?.find((agent) => agent.id === session.agent);

export const agentName = (session: Session, workspace: Workspace) => agentOf(session, workspace)?.name ?? session.agent;

/** In the sidebar's order. */
export const openSessions = ({ projects, sessions }: Workspace) =>
  projects.flatMap((project) => sessions.filter((session) => session.projectId === project.id && isOpen(session)));

export const liveSessionIn = (folder: string, { sessions }: Workspace) =>
  sessions.find((session) => session.cwd === folder && isLive(session));

/** A shell has nobody to read a prompt. */
export const hasAgent = (session: Session, workspace: Workspace) => agentOf(session, workspace)?.detection !== 'manual';

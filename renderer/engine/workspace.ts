import { isLive, isOpen, type Agent, type Session, type Workspace } from '../../shared/workspace';
import { useEngine } from './connection';

const EMPTY: Workspace = {
  projects: [],
  sessions: [],
  agents: null,
  problems: [],
  overQuota: [],
  preferences: {
    diffLayout: 'unified',
    theme: 'system',
    terminalFont: { family: '', size: 13 },
    terminalRenderer: 'auto',
    notifications: false,
    keepAgentsRunning: false,
  },
};

export const useWorkspace = () => useEngine((engine) => engine.workspace ?? EMPTY);
export const currentWorkspace = () => useEngine.getState().workspace ?? EMPTY;

/** A session outlives its agent's entry in the settings, so there may be none. */
export const agentOf = (session: Session, { agents }: Workspace): Agent | undefined =>
  agents?.find((agent) => agent.id === session.agent);

export const agentName = (session: Session, workspace: Workspace) => agentOf(session, workspace)?.name ?? session.agent;

/** In the sidebar's order. */
export const openSessions = ({ projects, sessions }: Workspace) =>
  projects.flatMap((project) => sessions.filter((session) => session.projectId === project.id && isOpen(session)));

export const liveSessionIn = (folder: string, { sessions }: Workspace) =>
  sessions.find((session) => session.cwd === folder && isLive(session));

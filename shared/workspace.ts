import type { Need } from './attention';
import type { Gate, Verdict } from './checks';
import type { OverwrittenSave } from './files';
import type { PullRequest } from './forge';
import type { ForkOrigin } from './forks';
import type { Goal } from './goals';
import type { LastLanding } from './landing';
import type { ListeningPort } from './run';
import type { Preferences } from './settings';
import type { Usage } from './usage';

export interface Agent {
  /** An adapter's id, `shell`, or the key of a user-defined agent. */
  id: string;
  name: string;
  /** For buttons: "Claude" for "Claude Code". */
  shortName: string;
  /** The executable, or null when it is not installed. */
  path: string | null;
  /** The command that installs it; null where Turnwise does not know one. */
  install: string | null;
  /** Whether turns come from the agent's own signals, from terminal activity, or from the user. */
  detection: 'signals' | 'activity' | 'manual';
}

export interface Project {
  id: string;
  /** Its folder's name. */
  name: string;
  /** What the user is shown: the name, behind as many parent folders as it takes to tell it from the other projects. */
  label: string;
  /** The repository's main checkout. */
  root: string;
  /** The branch checked out there; null on a detached HEAD. */
  branch: string | null;
}

export type SessionState = 'starting' | 'idle' | 'working' | 'blocked' | 'exited' | 'closed';

export const isOpen = ({ state }: { state: SessionState }) => state !== 'closed';
export const isLive = ({ state }: { state: SessionState }) => state !== 'closed' && state !== 'exited';

/** A turn `failed`, the session was `closed`, the prompt was sent and stayed `unanswered`, or it is an issue's `draft`. */
export type Pause = 'failed' | 'closed' | 'unanswered' | 'draft';

export interface QueuedPrompt {
  id: string;
  text: string;
  /** The user wrote it, not Turnwise. */
  own: boolean;
  /** It is in the agent's input, and its turn has not begun. */
  sent: boolean;
  /** A paused prompt does not go by itself, and others pass it. */
  paused: Pause | null;
  /** Why it waits for the user to release it; null while it only waits for the agent to be idle. */
  heldBecause: string | null;
}

export const howToGoOn = (id: string) =>
  `Send it with \`turnwise queue --release ${id}\`, or all that wait with \`turnwise queue --continue\`.`;

export const PORTS_A_SESSION = 10;

/** A `skipped` set-up was not trusted, or could not be read. The app's sessions are `asking` first, with no agent yet. */
export interface SetupState {
  status: 'running' | 'done' | 'failed' | 'skipped' | 'asking';
  text: string;
}

/** Whether a session with no agent gets one once its set-up has worked. */
export const holdsAgent = (setup: SetupState | null) => ['running', 'failed', 'asking'].includes(setup?.status ?? '');

export const SERVER_TAB = 'run';
export const FIRST_SHELL = '1';
export const MAX_SHELLS = 9;

/** A shell or the development server, beside an agent. */
export interface SideTerminal {
  /** A shell's number, or `SERVER_TAB`. */
  tab: string;
  /** Changes when a new program starts in the tab. */
  launches: number;
  running: boolean;
  exitCode: number | null;
}

/** A session as the engine's core knows it. */
export interface SessionBase {
  id: string;
  projectId: string;
  name: string;
  agent: string;
  /** False for a plain shell, which would run a prompt as a command. */
  takesPrompts: boolean;
  cwd: string;
  /** The folder within `cwd` in which its agent and shells start. Empty for the top. */
  startIn: string;
  branch: string | null;
  /** False for a session in the project's own checkout. */
  ownWorktree: boolean;
  state: SessionState;
  /** What a blocked agent asks for. */
  blockedOn: 'permission' | 'question' | null;
  /** Set when the agent's process ended by itself during this run of the engine. */
  exitCode: number | null;
  /** The session's agent was running when Turnwise last stopped, and the app resumes it. */
  suspended: boolean;
  /** Null if the project has nothing to copy or set up. */
  setup: SetupState | null;
  /** What went wrong as its worktree was made, such as a hook that failed. */
  warnings: string[];
  /** The first of its ports. */
  port: number | null;
  /** Counts launches of the agent, so that a view knows when to attach to a new terminal. */
  launches: number;
  terminals: SideTerminal[];
  /** The first shell among them. */
  shell: SideTerminal | null;
  /** A program runs in a terminal beside its agent or, in a shell session, in its own. It can be two seconds out of date. */
  shellInUse: boolean;
  createdAt: number;
  closedAt: number | null;
  /** When the running turn began. */
  workingSince: number | null;
  turnCount: number;
  /** Lines added and removed by the turns that are not undone. */
  added: number;
  removed: number;
  usage: Usage;
  /** The oldest and the newest snapshot, which bound "All changes". */
  first: string | null;
  latest: string | null;
  /** The extra folders that the agent was given. */
  addDirs: string[];
  queue: QueuedPrompt[];
  /** What the agent has yet to be told of restores. It goes with the next prompt, typed or queued. */
  note: string | null;
  /** Progress of a long snapshot, in files. */
  progress: { done: number; total: number } | null;
  /** A fault that the user should know of, such as a failed snapshot. */
  problem: string | null;
  /** The folder was removed, by closing the session or from outside. */
  folderGone: boolean;
  /** A pinned session's snapshots never expire. */
  pinned: boolean;
  /** When its snapshots expire; null while it is open or pinned, and once they have. */
  expiresAt: number | null;
  expired: boolean;
}

/** With what the features add. */
export interface Session extends SessionBase {
  overwritten: OverwrittenSave[];
  verdict: Verdict;
  gate: Gate;
  goal: Goal | null;
  need: Need | null;
  /** The ports on which its processes listen. They can be two seconds out of date. */
  listening: ListeningPort[];
  landed: LastLanding | null;
  pullRequest: PullRequest | null;
  fork: ForkOrigin | null;
  /** The task that it shares with other agents, if it was started as one of several. */
  taskId: string | null;
}

export interface Workspace {
  projects: Project[];
  sessions: Session[];
  /** Null until the search for them has finished. */
  agents: Agent[] | null;
  /** Faults outside any session: a missing or old git, a malformed settings file. */
  problems: string[];
  /** Projects whose snapshot store is larger than the quota. */
  overQuota: string[];
  preferences: Preferences;
}

export interface WorkspaceUpdate extends Workspace {
  /** False if `sessions` holds only those that are new or have changed. */
  complete: boolean;
  /** The ids of sessions that no longer exist. */
  removed: string[];
}

/** Yields the whole workspace after each update. A session that has not changed stays the same object. */
export async function* followWorkspace(updates: AsyncIterable<WorkspaceUpdate>): AsyncGenerator<Workspace> {
  const sessions = new Map<string, Session>();
  for await (const { complete, removed, ...update } of updates) {
    if (complete) sessions.clear();
    for (const id of removed) sessions.delete(id);
    for (const session of update.sessions) sessions.set(session.id, session);
    yield { ...update, sessions: [...sessions.values()] };
  }
}

/** What a new session would lack if it started from a base as that stands. */
export interface BaseState {
  /** The base's upstream, if that has commits that the base lacks. Turnwise does not fetch. */
  behind: { upstream: string; commits: number } | null;
  /** How many files of the checkout have changes that are not committed. */
  uncommitted: number;
}

export interface Diagnosis {
  version: string;
  dataFolder: string;
  git: { version: string | null; problem: string | null };
  agents: (Agent & { version: string | null; signals: string })[];
  problems: string[];
}

export interface StoreUsage {
  projectId: string;
  bytes: number;
}

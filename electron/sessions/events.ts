import type { Unsent } from '../../shared/closing';
import type { NewPrompt } from '../../shared/contract';
import type { NewSession } from '../../shared/new-session';
import type { Step } from '../../shared/steps';
import type { Turn } from '../../shared/turns';
import type { Launchable, ToolServer } from '../agents';
import type { UserGit } from '../git';
import type { LockedSession, Session } from './session';

export interface Launching {
  agent: Launchable;
  /** Aborts once the agent has exited, or has failed to start. */
  over: AbortSignal;
  offerTools(server: ToolServer): void;
}

/** A session that is asked for, before anything is made. A listener may settle parts of the request. */
export interface Planning {
  request: NewSession;
  /** The user's git in the project's main checkout. */
  git: UserGit;
  /** Paragraphs to follow the user's own words in the first prompt. */
  promptAdditions: string[];
  onCreated: ((session: Session) => void)[];
  /** These run once its folder is there, before that is set up. */
  preparations: ((session: LockedSession) => Promise<void>)[];
}

/** A prompt of the user's, before it joins the queue. */
export interface Queueing {
  request: NewPrompt;
  /** Paragraphs to follow the user's own words. */
  promptAdditions: string[];
}

/** What features can follow. Unless it says otherwise, the sender waits for the listeners. */
export type Events = {
  planning: [planning: Planning];
  launching: [session: Session, launch: Launching];
  /** The agent of a session that had stopped runs again. */
  resumed: [session: Session];
  queueing: [session: Session, prompt: Queueing];
  /** Not waited for. A step comes again under its id when it ends. */
  step: [session: Session, turn: number, id: string, step: Step];
  /** A new session has been given the first `turns` turns of `source`, and its agent has yet to start. */
  turnsCopied: [session: Session, source: Session, turns: number];
  /** Not waited for. */
  turnOpened: [session: Session];
  /** Not waited for, so a listener that holds back the queue must do so at once. */
  turnEnded: [session: Session, turn: Turn];
  /** The folder's newest snapshot, or null once the folder is no longer watched. */
  snapshot: [session: Session, snapshot: string | null];
  /** A prompt, a restore or a set-up is about to write to the folder. Whatever runs there must end. */
  willWrite: [session: Session];
  /** A restore, by this session or by another in the same folder, has changed its files. */
  restored: [session: Session];
  /** The session's agent is being ended, or its folder will no longer be watched. It can come more than once. */
  stopping: [session: Session];
  /** The last moment at which its folder is watched. */
  willStopWatching: [session: Session];
  /** A feature that keeps what the user wrote for a session adds it here, so that it cannot go without their word. */
  listingUnsent: [session: Session, found: Unsent[]];
  /** The user has given that word. */
  discardingUnsent: [session: Session];
  /** The last moment at which its snapshots can be read. */
  willExpire: [session: Session];
  /** The session's snapshots are being deleted. */
  expiring: [session: Session];
  /** The session itself is about to be deleted. */
  deleting: [session: Session];
  /** The user has had storage cleaned up. */
  cleanedUp: [];
  settingsSaved: [];
  /** Not waited for. */
  trustChanged: [projectId: string, kind: 'trusted' | 'trust-lost', text: string];
};

import { badgeCount, needingUser } from '../../shared/attention';
import { isRunning } from '../../shared/goals';
import type { Session, Workspace } from '../../shared/workspace';

const LISTED = 10;
const NAME_LENGTH = 40;

const atWork = ({ state, verdict, goal, queue }: Session) =>
  ['starting', 'working', 'blocked'].includes(state) ||
  verdict === 'running' ||
  (state === 'idle' && (queue.length > 0 || (!!goal && isRunning(goal))));

/** What stopping the engine would interrupt, if anything. */
export function activityOf(workspace: Workspace | null): string | null {
  const sessions = workspace?.sessions ?? [];
  const agents = sessions.filter(atWork).length;
  const working = agents === 1 ? 'An agent is at work' : `${agents} agents are at work`;
  if (!sessions.some(({ shellInUse }) => shellInUse)) return agents > 0 ? working : null;
  return agents > 0 ? `${working}, and a shell is in use` : 'A shell is in use';
}

/** On macOS every app outlives its windows. */
export const outlivesWindow = (platform: NodeJS.Platform, workspace: Workspace | null) =>
  platform === 'darwin' || activityOf(workspace) !== null;

/** Whether quitting stops the engine, and what to warn of first. */
export function quitPlan(workspace: Workspace | null, ownsEngine: boolean): { stop: boolean; warning: string | null } {
  const stop = ownsEngine && !workspace?.preferences.keepAgentsRunning;
  const activity = activityOf(workspace);
  return { stop, warning: stop && activity ? `${activity}.` : null };
}

/** What the tray or dock icon shows. */
export function trayStatusOf(workspace: Workspace | null) {
  return {
    badge: workspace ? badgeCount(workspace) : 0,
    status: workspace ? (activityOf(workspace) ?? 'No agents are at work') : 'The engine is not running',
    waiting: needingUser(workspace?.sessions ?? [])
      .slice(0, LISTED)
      .map(({ id, name, need }) => {
        const letters = Array.from(name);
        const short = letters.length > NAME_LENGTH ? `${letters.slice(0, NAME_LENGTH - 1).join('')}…` : name;
        // A menu takes one ampersand for the mark of a shortcut letter.
        return { id, label: `${short.replaceAll('&', '&&')}: ${need.text}` };
      }),
  };
}

export type TrayStatus = ReturnType<typeof trayStatusOf>;

/** Linux's notification servers read a body as markup. */
export const notificationBody = (platform: NodeJS.Platform, text: string) =>
  platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : text;

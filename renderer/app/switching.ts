import { ArrowDown, ArrowUp, BellDot, SquareTerminal } from 'lucide-react';
import { needingUser } from '../../shared/attention';
import type { Session, Workspace } from '../../shared/workspace';
import { agentName, openSessions } from '../engine/workspace';
import { KEYS } from '../lib/keys';
import type { Feature } from '../state/feature';
import { showNextSession, showTerminal } from '../state/navigation';
import { available, type Command } from '../ui/command';

export const switching: Feature = {
  useCommands: ({ workspace, session }) => ({ general: switchCommands(workspace, session) }),
};

function switchCommands(workspace: Workspace, shown: Session | undefined): Command[] {
  const sessions = openSessions(workspace);
  const others = sessions.filter((session) => session !== shown);
  const waiting = needingUser(sessions);
  return available([
    ...others.map((session) => ({
      title: session.name,
      detail: `${agentName(session, workspace)} · ${workspace.projects.find(({ id }) => id === session.projectId)?.label}`,
      icon: SquareTerminal,
      run: () => showTerminal(session.id),
    })),
    waiting.length > 0 && {
      title: 'Next session that needs you',
      icon: BellDot,
      key: KEYS.needsYou,
      run: () => showNextSession(waiting, shown),
    },
    others.length > 0 && {
      title: 'Next session',
      icon: ArrowDown,
      key: KEYS.nextSession,
      run: () => showNextSession(sessions, shown),
    },
    others.length > 0 && {
      title: 'Previous session',
      icon: ArrowUp,
      key: KEYS.previousSession,
      run: () => showNextSession(sessions.toReversed(), shown),
    },
  ]);
}

import { FlaskConicalOff, Play, Send, Shield, ShieldOff, ShieldQuestionMark, Square } from 'lucide-react';
import type { ChecksState } from '../../../shared/checks';
import { isOpen, type Session } from '../../../shared/workspace';
import { currentWorkspace, hasAgent } from '../../engine/workspace';
import { showVerify } from '../../state/navigation';
import { available, type Command } from '../../ui/command';
import { cancelChecks, canSendFailures, inTurn, runChecks, sendFailures, setGate, showChangedTests } from './actions';
import { canRun } from './config';

export function checkCommands(session: Session, state: ChecksState | null): Command[] {
  if (!state || !isOpen(session)) return [];
  const { config, verdict, gate } = state;
  const running = verdict === 'running';
  const agent = hasAgent(session, currentWorkspace());
  return available([
    config.status === 'untrusted' && {
      title: 'Trust the project’s commands…',
      icon: ShieldQuestionMark,
      run: () => showVerify(session.id),
    },
    running
      ? { title: 'Cancel the checks', icon: Square, run: () => cancelChecks(session) }
      : canRun(config) && !inTurn(session) && { title: 'Run the checks', icon: Play, run: () => runChecks(session) },
    agent &&
      canSendFailures(session, state) && {
        title: 'Send failures to the agent',
        icon: Send,
        run: () => sendFailures(session),
      },
    !!state.changedTests && {
      title: 'See the changed tests…',
      icon: FlaskConicalOff,
      run: () => showChangedTests(session.id),
    },
    gate.on
      ? { title: 'Turn the gate off', icon: ShieldOff, run: () => setGate(session, false) }
      : agent && canRun(config) && { title: 'Turn the gate on', icon: Shield, run: () => setGate(session, true) },
  ]);
}

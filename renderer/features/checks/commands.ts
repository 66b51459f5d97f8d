import {
  Play,
  ScanSearch,
  Send,
  Shield,
  ShieldCheck,
  ShieldOff,
  ShieldQuestionMark,
  Square,
  SquareTerminal,
} from 'lucide-react';
import type { ChecksState } from '../../../shared/checks';
import { isOpen, type Session } from '../../../shared/workspace';
import { currentWorkspace } from '../../engine/workspace';
import { KEYS } from '../../lib/keys';
import { showTerminal, showVerify, type View } from '../../state/navigation';
import { available, type Command } from '../../ui/command';
import { askForReview } from '../reviewer/ReviewCard';
import { cancelChecks, canSendFailures, hasAgent, inTurn, runChecks, sendFailures, setGate } from './actions';
import { canRun } from './Trust';

export function verifyCommands(session: Session, view: View, checks: ChecksState | null): Command[] {
  if (!isOpen(session)) return [];
  return available([
    view === 'verify'
      ? { title: 'Back to the terminal', icon: SquareTerminal, key: KEYS.verify, run: () => showTerminal(session.id) }
      : { title: 'Verify the work', icon: ShieldCheck, key: KEYS.verify, run: () => showVerify(session.id) },
    { title: 'Get a second opinion…', icon: ScanSearch, run: () => askForReview(session.id) },
    ...(checks ? checkCommands(session, checks) : []),
  ]);
}

function checkCommands(session: Session, state: ChecksState): Command[] {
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
    gate.on
      ? { title: 'Turn the gate off', icon: ShieldOff, run: () => setGate(session, false) }
      : agent && canRun(config) && { title: 'Turn the gate on', icon: Shield, run: () => setGate(session, true) },
  ]);
}

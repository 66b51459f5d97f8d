import { ShieldCheck, SquareTerminal } from 'lucide-react';
import type { Session } from '../../shared/workspace';
import { available, type Command } from '../commands/command';
import { KEYS } from '../commands/keys';
import { isOpen } from '../engine/workspace';
import { showTerminal, showVerify, type View } from '../shell/navigation';

export function verifyCommands(session: Session, view: View): Command[] {
  if (!isOpen(session)) return [];
  return available([
    view === 'verify'
      ? { title: 'Back to the terminal', icon: SquareTerminal, key: KEYS.verify, run: () => showTerminal(session.id) }
      : { title: 'Verify the work', icon: ShieldCheck, key: KEYS.verify, run: () => showVerify(session.id) },
  ]);
}

import { GitFork } from 'lucide-react';
import type { Turn } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import { CommandMenu } from '../../ui/CommandMenu';
import { forkCommands } from './commands';

export function ForkMenu({ session, turn }: { session: Session; turn: Turn }) {
  const commands = forkCommands(session, turn);
  return commands.length > 0 && <CommandMenu label="Continue another way" icon={GitFork} commands={commands} />;
}

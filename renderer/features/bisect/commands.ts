import { SearchX, Square } from 'lucide-react';
import type { ChecksState } from '../../../shared/checks';
import { isOpen, type Session } from '../../../shared/workspace';
import type { Command } from '../../ui/command';
import { isFailure } from '../checks';
import { cancelBisect, startBisect } from './store';

export function bisectCommands(session: Session, checks: ChecksState | null, searching: boolean): Command[] {
  if (searching)
    return [{ title: 'Cancel the search for the turn', icon: Square, run: () => cancelBisect(session.id) }];
  const failures = isOpen(session) ? (checks?.results.filter(isFailure) ?? []) : [];
  return failures.map(({ name }) => ({
    title: `Find the turn that broke ${name}`,
    icon: SearchX,
    run: () => startBisect(session.id, name),
  }));
}

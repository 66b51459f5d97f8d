import { GitMergeConflict, X } from 'lucide-react';
import { create } from 'zustand';
import type { Session } from '../../../shared/workspace';
import { Banner } from '../../ui/Banner';
import { Button, IconButton } from '../../ui/Button';
import { overlapsDialog } from './dialogs';
import { conflicting, firstFew, namesOf, useOverlappingSessions } from './overlaps';

/** The conflicts that the user has put away, by session. Any other brings the notice back. */
const useDismissed = create<Record<string, Set<string>>>(() => ({}));

export function ConflictNotice({ session }: { session: Session }) {
  const overlapping = conflicting(useOverlappingSessions(session.id));
  const dismissed = useDismissed((all) => all[session.id]);
  const conflicts = overlapping.flatMap(({ id, files }) => files.map((file) => `${id} ${file}`));
  if (conflicts.every((conflict) => dismissed?.has(conflict))) return null;
  const files = [...new Set(overlapping.flatMap((other) => other.files))];
  return (
    <Banner
      tone="attention"
      icon={GitMergeConflict}
      actions={
        <>
          <Button onClick={() => overlapsDialog.open({ session })}>Details</Button>
          <IconButton
            icon={X}
            label="Hide until there is a new conflict"
            onClick={() => useDismissed.setState({ [session.id]: new Set(conflicts) })}
          />
        </>
      }
    >
      Conflicts with {namesOf(overlapping)} in {firstFew(files)}.
    </Banner>
  );
}

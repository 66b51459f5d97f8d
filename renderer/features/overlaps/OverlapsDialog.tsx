import type { Session } from '../../../shared/workspace';
import { showReview } from '../../state/navigation';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { closeDialog } from '../../ui/dialog-state';
import { FilePath, RowList } from '../../ui/files';
import { conflicting, useOverlappingSessions, type OverlappingSession } from './overlaps';

export function OverlapsDialog({ session }: { session: Session }) {
  const overlapping = useOverlappingSessions(session.id);
  const description =
    conflicting(overlapping).length > 0
      ? 'Whichever session lands second must first update from the base and resolve the conflicts.'
      : overlapping.length > 0
        ? 'No conflict was found in these.'
        : 'No other open session changes the same files.';
  return (
    <Dialog title="Files that other sessions change too" description={description}>
      {overlapping.map((other) => (
        <SharedFiles key={other.id} {...other} />
      ))}
    </Dialog>
  );
}

function SharedFiles({ id, name, files, merging }: OverlappingSession) {
  const rows = [...files, ...merging].map((path, index) => ({ path, conflicts: index < files.length }));
  return (
    <section className="flex flex-col gap-1.5">
      <header className="flex items-center justify-between gap-2">
        <h3 dir="auto" className="truncate font-medium">
          {name}
        </h3>
        <Button
          onClick={() => {
            closeDialog();
            showReview(id, { kind: 'all' });
          }}
        >
          Review its changes
        </Button>
      </header>
      <RowList label={name} items={rows}>
        {({ path, conflicts }) => (
          <>
            <FilePath path={path} />
            <span className={`ml-auto shrink-0 text-sm ${conflicts ? 'text-attention' : 'text-muted'}`}>
              {conflicts ? 'conflicts' : 'no conflict found'}
            </span>
          </>
        )}
      </RowList>
    </section>
  );
}

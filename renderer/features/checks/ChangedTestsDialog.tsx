import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { changedTestsText } from '../../../shared/checks';
import type { FileChange } from '../../../shared/snapshots';
import { api } from '../../engine/connection';
import { Dialog } from '../../ui/Dialog';
import { closeDialog } from '../../ui/dialog-state';
import { ChangeSummary } from '../../ui/files';
import { Message } from '../../ui/Message';
import { Output } from '../../ui/Output';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { SmallDiff } from '../diffs';

const OPEN_AT_FIRST = 10;

export function ChangedTestsDialog({ sessionId }: { sessionId: string }) {
  const details = useQuery({
    queryKey: ['checks', 'changedTests', sessionId],
    queryFn: () => api.checks.changedTests({ sessionId }),
    gcTime: 0,
  });
  const tests = details.data;
  const accept = useMutation({
    mutationFn: () => api.checks.acceptTests({ sessionId, id: tests!.id }),
    onSuccess: closeDialog,
    onError: () => details.refetch(),
  });
  return (
    <Dialog
      wide
      title="Changed tests"
      cancelLabel="Close"
      submit={tests ? { label: 'Accept these changes', action: accept } : undefined}
    >
      <WhenLoaded result={details} loading="Reading the changes…">
        {(found) =>
          found ? (
            <>
              <p className="wrap-anywhere">
                <Message>{changedTestsText(found)}</Message>
              </p>
              <div className="divide-y overflow-hidden rounded-lg border bg-background">
                {found.changes.map((change, index) => (
                  <TestFile
                    key={change.path}
                    sessionId={sessionId}
                    change={change}
                    startsOpen={index < OPEN_AT_FIRST}
                  />
                ))}
              </div>
              <h3 className="-mb-2 text-sm text-muted">Output in a copy of the folder</h3>
              <div className="overflow-hidden rounded-lg border *:border-t-0">
                <Output name="the tests as they were" text={found.output} empty="It printed nothing." />
              </div>
            </>
          ) : (
            <p className="text-muted">No pass rests on changed tests now.</p>
          )
        }
      </WhenLoaded>
    </Dialog>
  );
}

function TestFile({ sessionId, change, startsOpen }: { sessionId: string; change: FileChange; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <section aria-label={change.path}>
      <button
        type="button"
        aria-expanded={open}
        className="flex h-8 w-full items-center gap-2 px-3 text-left -outline-offset-2! hover:bg-raised/50"
        onClick={() => setOpen(!open)}
      >
        <ChangeSummary change={change} />
      </button>
      {open && <SmallDiff sessionId={sessionId} change={change} whenCut="The rest is under Review." />}
    </section>
  );
}

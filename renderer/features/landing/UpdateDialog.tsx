import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { UpdateResult } from '../../../shared/landing';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Checkbox } from '../../ui/fields';
import { Note } from '../../ui/Note';
import { reportFailure, showSuccess } from '../../ui/toasts';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { showLanding } from './commands';
import { Conflicts, FileList, RefusalNote } from './parts';
import { askToResolve, canAsk } from './resolve';

export function UpdateDialog({ session, from }: { session: Session; from?: string }) {
  const close = useCloseDialog();
  const sessionId = session.id;
  const preview = useQuery({
    queryKey: ['landing', 'update', sessionId, from],
    queryFn: () => api.landing.update({ sessionId, from, dryRun: true }),
  });
  // The base can move after the preview, so the real update can still be refused, or conflict.
  const [late, setLate] = useState<UpdateResult>();
  const result = late ?? (preview.status === 'success' ? preview.data : undefined);
  const conflicting = result?.status === 'conflict';
  const [ask, setAsk] = useState(canAsk(session));

  const action = useMutation({
    mutationFn: async () => {
      const done = await api.landing.update({ sessionId, from, markers: conflicting });
      if (done.status !== 'done' && done.status !== 'marked') return setLate(done);
      close();
      if (done.status === 'done') {
        return showSuccess(`Updated from ${done.from}`, { label: 'Land…', run: () => showLanding(session) });
      }
      showSuccess(`Updated from ${done.from}, with conflicts in ${count(done.conflicts.length, 'file')}`);
      if (ask) reportFailure(askToResolve(session));
    },
  });

  const possible = conflicting || result?.status === 'preview';
  return (
    <Dialog
      title={`Update from ${from ?? (result && 'from' in result ? result.from : 'the base')}`}
      description="This commits the session’s work to its own branch, then merges the base in. It counts as no turn."
      submit={possible ? { label: conflicting ? 'Update with conflict markers' : 'Update', action } : undefined}
    >
      <WhenLoaded result={preview} loading="Working out what would change…">
        {(value) => <UpdatePreview result={late ?? value} tried={!!late} />}
      </WhenLoaded>
      {conflicting && canAsk(session) && (
        <Checkbox label="Ask the agent to resolve them" checked={ask} onChange={setAsk}>
          Queues a prompt that names these files.
        </Checkbox>
      )}
    </Dialog>
  );
}

function UpdatePreview({ result, tried }: { result: UpdateResult; tried: boolean }) {
  if (result.status === 'refused') return <RefusalNote refused={result} tried={tried} />;
  if (result.status === 'nothing') return <Note tone="info">This session already has all of {result.from}.</Note>;
  if (result.status === 'conflict') {
    return (
      <Conflicts files={result.conflicts}>
        Both sides changed these files. The update marks the conflicts in them, and nothing lands until they are
        resolved.
      </Conflicts>
    );
  }
  if (result.files.length === 0) return <Note tone="info">No file will change, only the session’s branch.</Note>;
  return <FileList heading="will change" files={result.files} />;
}

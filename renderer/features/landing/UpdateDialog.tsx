import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { UpdateResult } from '../../../shared/landing';
import type { Resolutions } from '../../../shared/snapshots';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Checkbox } from '../../ui/fields';
import { lazyModal } from '../../ui/lazy-dialog';
import { Note } from '../../ui/Note';
import { reportFailure, showSuccess } from '../../ui/toasts';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { loadMergeDialog } from '../restore';
import { showLanding } from './commands';
import { Conflicts, FileList, RefusalNote } from './parts';
import { askToResolve, canAsk } from './resolve';

const MergeDialog = lazyModal('merge', loadMergeDialog);

interface Props {
  session: Session;
  from?: string;
  /** Takes the session's own branch on its remote. */
  pull?: boolean;
  remoteBase?: boolean;
}

export function UpdateDialog({ session, from, pull, remoteBase }: Props) {
  const close = useCloseDialog();
  const sessionId = session.id;
  const source = { sessionId, from, pull, remoteBase, withTexts: true };
  const preview = useQuery({
    queryKey: ['landing', 'update', source],
    queryFn: () => api.landing.update({ ...source, dryRun: true }),
  });
  // The base can move after the preview, so the real update can still be refused, or conflict.
  const [late, setLate] = useState<UpdateResult>();
  const result = late ?? (preview.status === 'success' ? preview.data : undefined);
  const conflicting = result?.status === 'conflict';
  const [ask, setAsk] = useState(canAsk(session));

  const [inView, setInView] = useState(true);

  /** Says whether the files were written. */
  async function update(how: { markers?: boolean; resolutions?: Resolutions }) {
    const done = await api.landing.update({ ...source, ...how });
    if (done.status !== 'done' && done.status !== 'marked') {
      setLate(done);
      if (how.resolutions) setInView(false);
      return false;
    }
    close();
    if (done.status === 'done')
      showSuccess(`Updated from ${done.from}`, { label: 'Land…', run: () => showLanding(session) });
    else {
      showSuccess(`Updated from ${done.from}, with conflicts in ${count(done.conflicts.length, 'file')}`);
      if (ask) reportFailure(askToResolve(session));
    }
    return true;
  }
  const action = useMutation({ mutationFn: () => update({ markers: conflicting }) });

  const details = conflicting && result.details;
  if (details && inView) {
    const onResolve = (resolutions: Resolutions) => update({ resolutions });
    return <MergeDialog {...{ sessionId, details, onResolve }} from={result.from} onBack={() => setInView(false)} />;
  }
  const markable = conflicting && !result.noMarkers;
  const possible = markable || result?.status === 'preview';
  return (
    <Dialog
      title={pull ? 'Pull changes' : `Update from ${from ?? (result && 'from' in result ? result.from : 'the base')}`}
      description={`This merges ${pull ? 'others’ commits on its branch' : 'the base'} into the session, and counts as no turn. Uncommitted work is committed first if the branch was never pushed.`}
      submit={
        possible
          ? { label: conflicting ? 'Update with conflict markers' : pull ? 'Pull' : 'Update', action }
          : undefined
      }
    >
      <WhenLoaded result={preview} loading="Working out what would change…">
        {(value) => <UpdatePreview result={late ?? value} tried={!!late} />}
      </WhenLoaded>
      {details && (
        <div>
          <Button onClick={() => setInView(true)}>Resolve them here…</Button>
        </div>
      )}
      {markable && canAsk(session) && (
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
        Both sides changed these files.{' '}
        {result.noMarkers ?? 'The update marks the conflicts in them, and nothing lands until they are resolved.'}
      </Conflicts>
    );
  }
  if (result.files.length === 0) return <Note tone="info">No file will change, only the session’s branch.</Note>;
  return <FileList heading="will change" files={result.files} />;
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Refused } from '../../../shared/landing';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { showSuccess } from '../../ui/toasts';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { FileList, RefusalNote } from './parts';

export function UndoLandingDialog({ session: { id: sessionId } }: { session: Session }) {
  const close = useCloseDialog();
  const preview = useQuery({
    queryKey: ['landing', 'undo', sessionId],
    queryFn: () => api.landing.undo({ sessionId, dryRun: true }),
  });
  const [failure, setFailure] = useState<Refused>();
  const action = useMutation({
    mutationFn: async () => {
      const result = await api.landing.undo({ sessionId });
      if (result.status === 'refused') return setFailure(result);
      close();
      showSuccess(`Took the landing off ${result.landing.branch}`);
    },
  });

  const possible = preview.status === 'success' && preview.data.status === 'preview';
  return (
    <Dialog
      title="Undo the last landing"
      description="The session keeps its work, and can land it again."
      submit={possible ? { label: 'Undo the landing', action } : undefined}
    >
      {failure && <RefusalNote tried refused={failure} />}
      <WhenLoaded result={preview} loading="Working out what would change…">
        {(result) =>
          result.status === 'refused' ? (
            <RefusalNote refused={result} />
          ) : (
            <>
              <p className="wrap-anywhere">
                {result.landing.branch}{' '}
                {result.how === 'reset' ? 'goes back to before' : 'has gone on or was pushed, so a new commit reverts'}{' '}
                “<bdi>{result.landing.subject}</bdi>”.
              </p>
              <FileList heading="will change" files={result.files} />
            </>
          )
        }
      </WhenLoaded>
    </Dialog>
  );
}

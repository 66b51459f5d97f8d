import { useMutation } from '@tanstack/react-query';
import type { Conflict, ConflictedFile, Resolutions } from '../../../../shared/snapshots';
import { Dialog } from '../../../ui/Dialog';
import { ConflictView } from './ConflictView';
import { dropApplied, resolutionsOf } from './edits';
import { Wording, type ConflictWording } from './wording';

interface Props {
  sessionId: string;
  /** The branch that is being merged in. */
  from: string;
  details: { conflicts: Conflict[]; texts: ConflictedFile[] };
  /** Says whether the resolutions were written. */
  onResolve: (resolutions: Resolutions) => Promise<boolean>;
  onBack: () => void;
}

/** The conflict view for a merge of another branch into a session. */
export function MergeDialog({ sessionId, from, details, onResolve, onBack }: Props) {
  const action = useMutation({
    mutationFn: async () => {
      const resolutions = resolutionsOf(details);
      if (await onResolve(resolutions)) dropApplied(resolutions);
    },
  });
  const wording: ConflictWording = {
    buttons: { current: 'Keep this session’s', restored: 'Take theirs' },
    captions: { current: 'In this session', restored: `In ${from}` },
    opponent: () => from,
    replaced: `The whole file becomes that of ${from}.`,
    deleted: `The file is deleted, as in ${from}.`,
  };
  return (
    <Dialog
      full
      cancelLabel="Close"
      title={`Update from ${from}: resolve the conflicts`}
      description="Each conflict starts with this session’s side. No file changes until you finish, and your edits are kept if you close this."
      back={{ label: 'Other ways', run: onBack }}
      submit={{ label: 'Finish the update', action }}
    >
      <Wording value={wording}>
        <ConflictView {...details} scope={`${sessionId} update ${from}`} busy={action.isPending} />
      </Wording>
    </Dialog>
  );
}

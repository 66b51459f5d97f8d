import { useMutation } from '@tanstack/react-query';
import type { Session } from '../../../shared/workspace';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { editOrPreview, type Frame, type SettleStep, type DialogStep } from './steps';
import { ConflictView } from './edit/ConflictView';
import { EarlierEdits } from './edit/EarlierEdits';
import { keyOf, resolutionsOf, scopeOf, useChosenSides, useFileEdits, type FileEdit } from './edit/edits';
import { PICK_WORDING, UNDO_WORDING, Wording } from './edit/wording';

interface Props {
  session: Session;
  title: string;
  frame: Frame;
  step: SettleStep;
  force: boolean;
  onNext: (step: DialogStep) => void;
  onDiscard: (keys: string[]) => void;
}

/** The conflicted files as they would be, for the user to finish. */
export function EditStep({ session, title, frame, step: { plan, conflict }, force, onNext, onDiscard }: Props) {
  const conflicts = conflict.conflicts!;
  const isPick = plan.choices.request.kind === 'pick';
  const scope = scopeOf(session.id, plan.choices.request);
  const keys = [...(conflict.texts ?? []).map(keyOf), ...conflicts.map(({ id }) => id)];
  const hasEdits = useFileEdits((edits) => keys.some((key) => edits[key]));
  const hasSides = useChosenSides((sides) => keys.some((key) => sides[key]));
  // The edits of an earlier step are in the plan, and the way back leads to them.
  const isEarlier = (key: string, edit: FileEdit) =>
    edit.scope === scope && !keys.includes(key) && !plan.choices.resolutions?.[edit.fileId];

  const preview = useMutation({
    mutationFn: () => {
      const resolutions = { ...plan.choices.resolutions, ...resolutionsOf(conflict) };
      const settledBy = plan.settledBy && plan.settledBy !== 'you' ? `${plan.settledBy} and you` : 'you';
      return editOrPreview(session.id, { ...plan, choices: { ...plan.choices, resolutions }, settledBy }, force);
    },
  });

  return (
    <Dialog
      full
      {...frame}
      cancelLabel="Close"
      title={`${title}: edit the result`}
      description={
        plan.settledBy
          ? 'These conflicts came up after the earlier ones were settled, or because a file has changed since.'
          : `Each conflict starts with ${isPick ? 'this session’s lines' : 'the later work'} kept. No file changes until you confirm the preview, and your edits are kept if you close this.`
      }
      submit={{
        label: 'Preview',
        action: { ...preview, mutate: () => preview.mutate(undefined, { onSuccess: onNext }) },
      }}
    >
      <Wording value={isPick ? PICK_WORDING : UNDO_WORDING}>
        <ConflictView
          {...{ conflicts, scope }}
          texts={conflict.texts}
          busy={preview.isPending}
          discard={
            (hasEdits || hasSides) && (
              <Button variant="quiet" onClick={() => onDiscard(keys)}>
                Discard my edits…
              </Button>
            )
          }
          above={(path) => (
            <EarlierEdits where={(key, edit) => edit.path === path && isEarlier(key, edit)} onDiscard={onDiscard} />
          )}
        />
      </Wording>
    </Dialog>
  );
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Resolutions } from '../../../shared/snapshots';
import type { RestoreRequest, RestoreResult } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useTimeline } from '../../engine/timeline';
import type { Loadable } from '../../lib/loadable';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Checkbox, Choice } from '../../ui/fields';
import { Note } from '../../ui/Note';
import { showSuccess } from '../../ui/toasts';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { ChooseSides } from './ChooseSides';
import { ConflictOptions } from './ConflictOptions';
import { previewRestore } from './requests';
import { RestorePreview } from './RestorePreview';
import { wordingOf } from './wording';

interface Plan {
  request: RestoreRequest;
  /** The reason of a refusal that the user has chosen to force. */
  overruled?: string;
  resolutions?: Resolutions;
}

/** Every restore passes through here: a dry run first, the real one on the user's word, then the offer of Oops. */
export function RestoreDialog({ session, request: asked }: { session: Session; request: RestoreRequest }) {
  const close = useCloseDialog();
  const { restores } = useTimeline(session.id);
  const [plan, setPlan] = useState<Plan>({ request: asked });
  const { request, overruled } = plan;

  const restore = (previewed?: string) =>
    api.snapshots.restore({
      sessionId: session.id,
      request: plan.request,
      force: plan.overruled !== undefined,
      resolutions: plan.resolutions,
      dryRun: !previewed,
      previewed,
    });
  const preview = useQuery({ queryKey: ['snapshots', 'restore', session.id, plan], queryFn: () => restore() });

  // The folder can change after the preview, so the real restore can still be refused.
  const [late, setLate] = useState<{ plan: unknown; value: RestoreResult }>();
  const outcome: Loadable<RestoreResult> = late?.plan === plan ? { status: 'success', data: late.value } : preview;

  const shown = outcome.status === 'success' && outcome.data.status === 'preview' ? outcome.data : undefined;

  const [choosingFor, setChoosingFor] = useState<Plan>();

  const action = useMutation({
    mutationFn: async () => {
      const result = await restore(shown?.planId);
      if (result.status !== 'done' || !result.restore) return setLate({ plan, value: result });
      const { n, title } = result.restore;
      close();
      showSuccess(title, { label: 'Oops', run: () => previewRestore(session, { kind: 'oops', restore: n }) });
    },
  });

  const result = outcome.status === 'success' ? outcome.data : undefined;
  const possible = !!shown?.changes.length;
  const forceable = overruled ?? (result?.status === 'refused' && result.forceable ? result.reason : undefined);
  const { title, description, confirm } = wordingOf(request, restores);

  // Choices already made lead straight to any further ones, as when a second turn conflicts too.
  if (result?.status === 'conflict' && result.conflicts && (choosingFor === plan || plan.resolutions)) {
    const onChosen = (chosen: Resolutions) => setPlan({ ...plan, resolutions: { ...plan.resolutions, ...chosen } });
    return <ChooseSides title={title} conflicts={result.conflicts} onChosen={onChosen} />;
  }

  return (
    <Dialog
      title={title}
      description={description}
      submit={
        possible
          ? {
              label: confirm,
              action,
              variant: overruled ? 'danger' : 'primary',
              ref: overruled ? undefined : takeFocus,
            }
          : undefined
      }
    >
      {request.kind === 'back' && (
        <Choice
          label="Go back to"
          options={[
            { value: true, label: `Before turn ${request.turn}` },
            { value: false, label: `After turn ${request.turn}` },
          ]}
          value={request.before}
          onChange={(before) => setPlan({ request: { ...request, before } })}
        />
      )}
      {forceable && (
        <>
          <Note tone="attention">{forceable}</Note>
          <Checkbox
            label="Restore anyway"
            checked={overruled !== undefined}
            onChange={(force) => setPlan({ ...plan, overruled: force ? forceable : undefined })}
          />
        </>
      )}
      {late?.value === shown && shown && (
        <Note tone="attention">
          The folder changed after the preview, so nothing was restored. Check the files again.
        </Note>
      )}
      <WhenLoaded result={outcome} loading="Working out what would change…">
        {(value) =>
          value.status === 'conflict' ? (
            <ConflictOptions
              session={session}
              request={request}
              conflict={value}
              onRequest={(wider) => setPlan({ request: wider })}
              onChooseSides={() => setChoosingFor(plan)}
            />
          ) : (
            <RestorePreview result={value} />
          )
        }
      </WhenLoaded>
    </Dialog>
  );
}

// Enter confirms once the preview is in view, unless the user is still choosing.
function takeFocus(button: HTMLButtonElement | null) {
  if (!(document.activeElement instanceof HTMLInputElement)) button?.focus();
}

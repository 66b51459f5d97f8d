import { useMutation, useQueries, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { changesAnything } from '../../../shared/snapshots';
import type { RestoreResult } from '../../../shared/turns';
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
import { ConflictOptions } from './ConflictOptions';
import { EarlierEdits } from './edit/EarlierEdits';
import { dropApplied, fits, scopeOf } from './edit/edits';
import { ProofDetail } from './Proof';
import { previewRestore } from './requests';
import { RestorePreview } from './RestorePreview';
import { automaticWays, dryRunQuery, previewOf, type Frame, type PlanStep, type DialogStep } from './steps';
import { useProofs } from './useProofs';
import { wordingOf } from './wording';

interface Props {
  session: Session;
  plan: PlanStep;
  frame: Frame;
  proofScope: string;
  overruled: string | undefined;
  onOverrule: (reason: string | undefined) => void;
  onNext: (step: DialogStep) => void;
  onReplace: (plan: PlanStep) => void;
  onDiscard: (keys: string[]) => void;
}

/** The dry run of a plan: its preview, or the ways out of its conflicts. */
export function PreviewStep({ session, plan, frame, proofScope, overruled, ...props }: Props) {
  const close = useCloseDialog();
  const { restores } = useTimeline(session.id);
  const { choices } = plan;
  const { request } = choices;
  const force = overruled !== undefined;
  const dryRun = useQuery(dryRunQuery(session.id, choices, force));

  // The folder can change after the preview, so the real restore can still be refused.
  const [refusal, setRefusal] = useState<{ plan: PlanStep; force: boolean; value: RestoreResult }>();
  const late = refusal?.plan === plan && refusal.force === force ? refusal.value : undefined;
  const outcome: Loadable<RestoreResult> = late ? { status: 'success', data: late } : dryRun;
  const result = outcome.status === 'success' ? outcome.data : undefined;
  const preview = previewOf(result);

  // One hook serves the ways and the preview, so that a way's checks run on when it is chosen.
  const ways = result?.status === 'conflict' ? automaticWays(plan, result) : [];
  const tried = useQueries({ queries: ways.map(({ step }) => dryRunQuery(session.id, step.choices, force)) });
  const proofOf = useProofs(session, proofScope, [preview, ...tried.map(({ data }) => previewOf(data))]);
  const proof = proofOf(preview);

  const restore = useMutation({
    onMutate: () => plan,
    mutationFn: async () => {
      const value = await api.snapshots.restore({
        sessionId: session.id,
        ...choices,
        force,
        previewed: preview?.planId,
      });
      if (value.status !== 'done' || !value.restore) return setRefusal({ plan, force, value });
      const { n, title } = value.restore;
      close();
      dropApplied(choices.resolutions);
      showSuccess(title, { label: 'Oops', run: () => previewRestore(session, { kind: 'oops', restore: n }) });
    },
  });

  const action = { ...restore, error: restore.context === plan ? restore.error : null };

  const forceable = overruled ?? (result?.status === 'refused' && result.forceable ? result.reason : undefined);
  const { title, description, confirm, afterwards } = wordingOf(plan, restores, preview);

  return (
    <Dialog
      wide
      {...frame}
      title={title}
      description={description}
      submit={
        preview && changesAnything(preview)
          ? { label: confirm, action, variant: force ? 'danger' : 'primary', ref: force ? undefined : takeFocus }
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
          onChange={(before) =>
            props.onReplace({ kind: 'plan', choices: { request: { ...request, before }, resolutions: {} } })
          }
        />
      )}
      {forceable && (
        <>
          <Note tone="attention">{forceable}</Note>
          <Checkbox
            label="Restore anyway"
            checked={force}
            onChange={(checked) => props.onOverrule(checked ? forceable : undefined)}
          >
            Nothing has been changed. You get a preview first, and Oops reverses the restore.
          </Checkbox>
        </>
      )}
      {late && preview && (
        <Note tone="attention">
          The folder changed after the preview, so nothing was restored. Check the files again.
        </Note>
      )}
      {result && result.status !== 'refused' && !frame.back && (
        <EarlierEdits
          where={(key, { scope }) =>
            scope === scopeOf(session.id, request) && !(result.status === 'conflict' && fits(key, result.conflicts))
          }
          onDiscard={props.onDiscard}
        />
      )}
      {proof && <ProofDetail proof={proof} afterwards={afterwards} />}
      <WhenLoaded result={outcome} loading="Working out what would change…">
        {(value) =>
          value.status === 'conflict' ? (
            <ConflictOptions
              {...{ session, plan, force }}
              conflict={value}
              ways={ways.map((way, index) => {
                const ofWay = previewOf(tried[index]?.data);
                return { ...way, preview: ofWay, proof: proofOf(ofWay) };
              })}
              onNext={props.onNext}
            />
          ) : (
            <RestorePreview
              sessionId={session.id}
              result={value}
              isPick={request.kind === 'pick'}
              settled={!!(choices.side ?? plan.settledBy)}
            />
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

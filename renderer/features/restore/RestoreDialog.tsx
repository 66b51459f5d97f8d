import { useId, useState } from 'react';
import type { RestoreRequest } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import { useTimeline } from '../../engine/timeline';
import { ignoreRepeatedClicks } from '../../lib/single-click';
import { Dialog } from '../../ui/Dialog';
import { AgentStep } from './AgentStep';
import { EditStep } from './EditStep';
import { dropEdits } from './edit/edits';
import { PreviewStep } from './PreviewStep';
import type { Frame, PlanStep, DialogStep } from './steps';
import { wordingOf } from './wording';

/** Every restore passes through here: a dry run first, the real one on the user's word, then the offer of Oops. */
export function RestoreDialog({ session, request }: { session: Session; request: RestoreRequest }) {
  const id = useId();
  const { restores } = useTimeline(session.id);
  const [steps, setSteps] = useState<DialogStep[]>([{ kind: 'plan', choices: { request, resolutions: {} } }]);
  /** The reason of a refusal that the user has chosen to force. */
  const [overruled, setOverruled] = useState<string>();
  const [agentAnswer, setAgentAnswer] = useState<{ to: PlanStep; answer: PlanStep }>();
  /** The keys of the edits that the user is asked about. */
  const [discarding, setDiscarding] = useState<string[]>();

  const step = steps.at(-1)!;
  const earlier = steps.slice(0, -1);
  const show = (next: DialogStep[]) => {
    ignoreRepeatedClicks();
    setSteps(next);
  };
  const frame: Frame = {
    back:
      earlier.length > 0
        ? {
            label: backLabel(earlier.at(-1)!, step),
            run: () => show(earlier),
          }
        : undefined,
  };
  const onNext = (next: DialogStep) => show([...steps, next]);

  if (discarding) {
    const mutate = () => {
      setDiscarding(undefined);
      dropEdits(discarding);
    };
    return (
      <Dialog
        key="discarding"
        title="Discard your edits?"
        description="What you changed in the result has not been written to any file."
        cancelLabel="Keep them"
        onDismiss={() => setDiscarding(undefined)}
        submit={{ label: 'Discard', variant: 'danger', action: { mutate, isPending: false, error: null } }}
      />
    );
  }
  if (step.kind === 'plan') {
    return (
      <PreviewStep
        {...{ session, frame, overruled, onNext }}
        plan={step}
        proofScope={id}
        onOverrule={setOverruled}
        onReplace={(plan) => {
          setOverruled(undefined);
          setSteps([plan]);
        }}
        onDiscard={setDiscarding}
      />
    );
  }
  const shared = { session, frame, step, title: wordingOf(step.plan, restores).title };
  if (step.kind === 'edit')
    return (
      <EditStep
        key={steps.length}
        {...shared}
        onDiscard={setDiscarding}
        force={overruled !== undefined}
        onNext={onNext}
      />
    );
  return (
    <AgentStep
      {...shared}
      lastAnswer={agentAnswer?.to === step.plan ? agentAnswer.answer : undefined}
      onAnswer={(answer) => {
        setAgentAnswer({ to: step.plan, answer });
        show([...earlier, answer]);
      }}
    />
  );
}

function backLabel(to: DialogStep, from: DialogStep) {
  if (to.kind !== 'edit') return 'Back to the choices';
  return from.kind === 'edit' ? 'Back to the earlier edits' : 'Back to the editor';
}

import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { FileDiff, ScanSearch, Square } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { possibleReviewers, reviewersAmong, type Review } from '../../../shared/reviewer';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';
import { useWorkspace } from '../../engine/workspace';
import { mutateOnce } from '../../lib/mutation';
import { typedStore } from '../../lib/typed-text';
import { showReview } from '../../state/navigation';
import { useViewCommands } from '../../state/view-commands';
import { Button } from '../../ui/Button';
import { available } from '../../ui/command';
import { useIsOpen } from '../../ui/dialog-state';
import { Elapsed } from '../../ui/Elapsed';
import { Choice, Field } from '../../ui/fields';
import { focusView, OWN_KEYS } from '../../ui/focus';
import { Loading } from '../../ui/Loading';
import { Note } from '../../ui/Note';
import { reportFailure } from '../../ui/toasts';
import { LevelCard } from '../checks';
import { settingsDialog } from '../settings';
import { useWantsFocus } from './ask-for-review';
import { ReviewOutcome } from './ReviewOutcome';

type Form = Partial<Pick<Review, 'agent' | 'criteria' | 'criteriaFile'>>;

/** The half-filled form of each session. */
const useForms = typedStore<Form>('review-forms');

function useLastReview(sessionId: string): Review | null {
  const [last, setLast] = useState<{ sessionId: string; review: Review | null }>();
  useStream(
    sessionId,
    (options) => api.reviewer.watch({ sessionId }, options),
    (review) => setLast({ sessionId, review }),
  );
  return last?.sessionId === sessionId ? last.review : null;
}

export function ReviewCard({ session }: { session: Session }) {
  const review = useLastReview(session.id);
  const cancel = () => reportFailure(api.reviewer.cancel({ sessionId: session.id }));
  useViewCommands(
    available([
      review?.state === 'running' && { title: 'Cancel the review', icon: Square, run: cancel },
      review?.state === 'done' &&
        review.findings.length > 0 && {
          title: 'Show the findings in the desk',
          icon: FileDiff,
          run: () => showReview(session.id, { kind: 'all' }),
        },
    ]),
  );
  if (review?.state !== 'running') {
    return (
      <LevelCard level={4}>
        {review && <ReviewOutcome session={session} review={review} />}
        <ReviewForm key={session.id} session={session} last={review} />
      </LevelCard>
    );
  }
  return (
    <LevelCard level={4} actions={<Button onClick={cancel}>Cancel</Button>}>
      <div className="flex items-center justify-between gap-3 text-muted">
        <Loading>
          {review.agentName} is reviewing {count(review.files, 'changed file')}…
        </Loading>
        <Elapsed since={review.startedAt} />
      </div>
    </LevelCard>
  );
}

function ReviewForm({ session, last }: { session: Session; last: Review | null }) {
  const agents = useWorkspace().agents;
  const reviewers = reviewersAmong(agents ?? []);
  // The settings may have changed when their dialog closes.
  const version = `${reviewers.length} ${useIsOpen(settingsDialog)}`;
  const { data: usual } = useQuery({
    queryKey: ['reviewer', 'usual', session.id, version],
    queryFn: () => api.reviewer.usual({ sessionId: session.id }),
    placeholderData: keepPreviousData,
  });
  const typed = useForms((forms) => forms[session.id]);
  const again = reviewers.find(({ id }) => id === last?.agent)?.id;

  const {
    agent = again ?? usual ?? undefined,
    criteria = last?.criteria ?? '',
    criteriaFile = last?.criteriaFile ?? '',
  } = typed ?? {};
  const set = (patch: Form) => useForms.setState({ [session.id]: { ...typed, ...patch } });
  const start = useMutation({
    mutationFn: () =>
      api.reviewer.start({
        sessionId: session.id,
        agent: typed?.agent ?? again,
        criteria,
        criteriaFile: criteriaFile.trim() || undefined,
      }),
    // Criteria that a review has taken are no longer unsent, and must not keep the session from expiring.
    onSuccess: () => set({ criteria: undefined }),
  });
  const field = useRef<HTMLTextAreaElement>(null);
  const wantsFocus = useWantsFocus();
  useEffect(() => {
    if (!wantsFocus) return;
    // After the tab itself has taken the keyboard.
    const frame = requestAnimationFrame(() => {
      field.current?.focus();
      useWantsFocus.setState(false, true);
    });
    return () => cancelAnimationFrame(frame);
  }, [wantsFocus]);

  if (!agents) return <Loading>Looking for agents…</Loading>;
  if (reviewers.length === 0)
    return <p className="text-muted">A review needs {possibleReviewers(agents)}. None is installed.</p>;
  return (
    <form
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        mutateOnce(start);
      }}
    >
      <div className="grid grid-cols-[2fr_1fr] gap-3">
        <Field label="Criteria" hint="optional">
          <textarea
            ref={field}
            {...OWN_KEYS}
            onKeyDown={(event) => event.key === 'Escape' && focusView()}
            dir="auto"
            placeholder="What the changes must do"
            className="field field-sizing-content max-h-48 resize-none"
            value={criteria}
            onChange={(event) => set({ criteria: event.target.value })}
          />
        </Field>
        <Field label="From a file" hint="optional">
          <input
            spellCheck={false}
            placeholder="PLAN.md"
            className="field"
            value={criteriaFile}
            onChange={(event) => set({ criteriaFile: event.target.value })}
          />
        </Field>
      </div>
      {start.error && <Note tone="error">{start.error.message}</Note>}
      <div className="flex flex-wrap items-center justify-between gap-3">
        <Choice
          label="Reviewer"
          options={reviewers.map(({ id, name }) => ({ value: id, label: name }))}
          value={agent}
          onChange={(chosen) => set({ agent: chosen })}
        />
        <Button type="submit" icon={ScanSearch} pending={start.isPending}>
          {last?.state === 'done' ? 'Review again' : 'Review the changes'}
        </Button>
      </div>
    </form>
  );
}

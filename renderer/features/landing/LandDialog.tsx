import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { ListChecks } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { Landing, LandingMode, LandingPlan, Refused, RequestCommits } from '../../../shared/landing';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Checkbox, Choice } from '../../ui/fields';
import { Note } from '../../ui/Note';
import { reportFailure, showSuccess } from '../../ui/toasts';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { UnsavedNote } from '../files';
import { hasOneMessage, lastWay, rememberWay, type LandChoice } from './choice';
import { Destination, LastLanding } from './Destination';
import { undoLandingDialog } from './dialogs';
import { setDraft, useDraft } from './drafts';
import { finishSession } from './finish';
import { useConsent } from './Differences';
import { LandPreview } from './LandPreview';
import { RefusalNote } from './parts';
import { PushedDialog } from './PushedDialog';
import { Selection } from './Selection';

const MODES: { value: LandingMode; label: string }[] = [
  { value: 'squash', label: 'Squash' },
  { value: 'merge', label: 'Merge' },
  { value: 'commits', label: 'One commit a turn' },
  { value: 'pr', label: 'Pull request' },
];

const HISTORIES: { value: RequestCommits; label: string }[] = [
  { value: 'keep', label: 'Keep its commits' },
  { value: 'squash', label: 'All in one' },
  { value: 'turns', label: 'One for each turn' },
];

function confirmOf({ mode, push, commits, request }: LandingPlan) {
  if (push) return request ? 'Push and open' : 'Push';
  return mode === 'commits'
    ? `Land ${count(commits.length, 'commit')}`
    : mode === 'merge'
      ? 'Merge'
      : 'Squash and land';
}

/** A dry run first, and the landing on the user's word. Closing the dialog stops a hook or push that is running. */
export function LandDialog({ session, mode: asked }: { session: Session; mode?: LandingMode }) {
  const close = useCloseDialog();
  const sessionId = session.id;

  const [choice, setChoice] = useState<LandChoice>(() => lastWay(session, asked));
  // One look at the remote serves every tick that follows it.
  const fetchedFor = useRef<string>(null);
  const preview = useQuery({
    queryKey: ['landing', 'land', sessionId, choice],
    queryFn: async () => {
      const place = `${choice.mode} ${choice.into}`;
      const result = await api.landing.land({
        sessionId,
        ...choice,
        dryRun: true,
        fetch: fetchedFor.current !== place,
      });
      fetchedFor.current = place;
      return result;
    },
    placeholderData: keepPreviousData,
  });
  const shown = preview.isSuccess ? preview.data : undefined;
  const plan = shown && 'plan' in shown ? shown.plan : undefined;

  // A choice that is refused has no plan, and must still be there to change.
  const [choices, setChoices] = useState<LandingPlan['choices']>();
  if (plan && plan.choices !== choices) setChoices(plan.choices);
  const [choosing, setChoosing] = useState(false);
  const [closing, setClosing] = useState(false);
  const canClose = choice.mode !== 'pr' && session.ownWorktree && !session.folderGone;

  const draft = useDraft(sessionId);
  const [failure, setFailure] = useState<{ choice: unknown; refused: Refused }>();
  const recheck = () => {
    setFailure(undefined);
    fetchedFor.current = null;
    void preview.refetch();
  };
  const [changed, setChanged] = useState(false);
  const [pushed, setPushed] = useState<{ pushed: NonNullable<Landing['pushed']>; notes: string[] }>();
  const consent = {
    reverts: useConsent(plan?.reverts),
    unignored: useConsent(plan?.unignored),
    outside: {
      given: !!choice.includeOutside,
      onChange: (includeOutside: boolean) => setChoice({ ...choice, includeOutside }),
    },
    uncommitted: {
      given: !!choice.includeUncommitted,
      onChange: (includeUncommitted: boolean) => setChoice({ ...choice, includeUncommitted }),
    },
  };
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  const message = plan && hasOneMessage(plan) ? draft.message : undefined;
  const text = plan?.request ? { title: plan.request.title, body: plan.request.body, ...draft.request } : undefined;
  const planned = new Set(plan?.commits.map(({ key }) => key));
  const messages = Object.fromEntries(Object.entries(draft.commits).filter(([key]) => planned.has(key)));
  const action = useMutation({
    mutationFn: async () => {
      setFailure(undefined);
      const { signal } = (running.current = new AbortController());
      const allowed = { allowRevert: consent.reverts.given, allowUnignored: consent.unignored.given };
      const request = { sessionId, ...choice, ...allowed, message, messages, request: text, shown: plan?.digest };
      const result = await api.landing.land(request, { signal });
      running.current = null;
      setChanged(result.status === 'changed');
      if (result.status === 'refused') return setFailure({ choice, refused: result });
      if (result.status !== 'done') return recheck();
      setDraft(sessionId);
      reportFailure(rememberWay(session, choice));
      const news = result.plan.notes.filter((note) => !plan?.notes.includes(note));
      if (result.landing.pushed) return setPushed({ pushed: result.landing.pushed, notes: news });
      close();
      if (closing && canClose) reportFailure(finishSession(session));
      showSuccess([`Landed on ${result.landing.branch} as ${result.landing.head.slice(0, 7)}`, ...news].join('\n'), {
        label: 'Undo…',
        run: () => undoLandingDialog.open({ session }),
      });
    },
  });

  const opening = useMutation({
    mutationFn: async () => {
      const { note, ...outcome } = await api.landing.openRequest({ sessionId, ...choice, request: text });
      setDraft(sessionId);
      setPushed({ pushed: { ...plan!.push!, ...outcome }, notes: note ? [note] : [] });
    },
  });

  if (pushed) return <PushedDialog {...pushed} session={session} into={choice.into} />;
  const blank = [message, text?.title, ...Object.values(messages)].some((text) => text?.trim() === '');
  const needsWord =
    (!!plan?.reverts.length && !consent.reverts.given) ||
    (!!plan?.unignored.length && !consent.unignored.given) ||
    (!!plan?.outside.some(({ lands }) => lands) && !choice.includeOutside) ||
    (!!plan?.uncommitted.some(({ lands }) => lands) && !choice.includeUncommitted);
  const disabled = preview.isFetching || shown?.status !== 'preview' || blank || needsWord;
  const landable = plan && (shown?.status === 'preview' || shown?.status === 'refused');
  const label = plan && (closing && canClose ? 'Land and close' : confirmOf(plan));
  const onlyOpens = shown?.status === 'nothing' && plan?.request && plan.push?.again;
  const submit = onlyOpens
    ? { label: 'Open the pull request', action: opening, disabled: preview.isFetching || blank }
    : landable && label
      ? { label, action, disabled }
      : undefined;
  return (
    <Dialog
      title="Land this session"
      description="Its files land as they are now, through your own git and its hooks."
      submit={submit}
    >
      <fieldset disabled={action.isPending} className="flex min-w-0 flex-col gap-3.5">
        <Choice
          label="How to land"
          options={MODES}
          value={choice.mode}
          onChange={(mode) => setChoice({ ...choice, mode, includeOutside: false, includeUncommitted: false })}
        />
        {choice.mode === 'pr' && (
          <Choice
            label="Commits of the pull request"
            options={HISTORIES}
            value={choice.history}
            onChange={(history) => setChoice({ ...choice, history })}
          />
        )}
        <Destination
          session={session}
          into={choice.into ?? plan?.into ?? (shown && 'into' in shown ? shown.into : undefined)}
          push={plan?.push}
          onChange={(into) => setChoice({ ...choice, into, includeOutside: false, includeUncommitted: false })}
        />
        {failure?.choice === choice && <RefusalNote tried refused={failure.refused} />}
        <UnsavedNote sessionId={session.id}>They do not land unless you save them first.</UnsavedNote>
        {changed && (
          <Note tone="attention">Nothing has landed, because the work changed after the preview. Check it again.</Note>
        )}
        <WhenLoaded result={preview} loading="Working out what would land…">
          {(result) => (
            <LandPreview
              session={session}
              {...{ result, choice, consent }}
              listsFiles={!choosing}
              onRecheck={recheck}
            />
          )}
        </WhenLoaded>
        {choices && choosing && (
          <Selection
            choices={choices}
            only={choice.only}
            turns={choice.turns}
            onChange={(chosen) => setChoice({ ...choice, ...chosen })}
          />
        )}
        {choices && !choosing && (choices.files.length > 1 || choices.turns.length > 1) && (
          <Button variant="quiet" icon={ListChecks} className="-mt-2 self-end" onClick={() => setChoosing(true)}>
            Choose files or turns
          </Button>
        )}
        {landable && canClose && (
          <Checkbox label="Close the session afterwards" checked={closing} onChange={setClosing}>
            This removes its worktree, and its branch if all of that has landed.
          </Checkbox>
        )}
        <LastLanding session={session} />
      </fieldset>
    </Dialog>
  );
}

import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import type { Landing, LandingMode, LandingPlan, Refused } from '../../../shared/landing';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useBranches } from '../../engine/queries';
import { moment } from '../../lib/format';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Choice } from '../../ui/fields';
import { Note } from '../../ui/Note';
import { showSuccess } from '../../ui/toasts';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { UnsavedNote } from '../files';
import { undoLandingDialog } from './dialogs';
import { setDraft, useDraft } from './drafts';
import { LandPreview } from './LandPreview';
import { ActionRow, RefusalNote } from './parts';
import { PullRequestLink, PushedDialog } from './PushedDialog';

const MODES: { value: LandingMode; label: string }[] = [
  { value: 'squash', label: 'Squash' },
  { value: 'merge', label: 'Merge' },
  { value: 'commits', label: 'One commit a turn' },
  { value: 'pr', label: 'Pull request' },
];

function confirmOf({ mode, push, commits }: LandingPlan) {
  if (push) return push.again ? 'Push' : 'Push and open';
  return mode === 'commits'
    ? `Land ${count(commits.length, 'commit')}`
    : mode === 'merge'
      ? 'Merge'
      : 'Squash and land';
}

/** A dry run first, and the landing on the user's word. Closing the dialog stops a hook or push that is running. */
export function LandDialog({ session, mode: asked = 'squash' }: { session: Session; mode?: LandingMode }) {
  const close = useCloseDialog();
  const sessionId = session.id;

  const [choice, setChoice] = useState<{ mode: LandingMode; into?: string; includeOutside?: boolean }>({ mode: asked });
  const preview = useQuery({
    queryKey: ['landing', 'land', sessionId, choice],
    queryFn: () => api.landing.land({ sessionId, ...choice, dryRun: true }),
    placeholderData: keepPreviousData,
  });
  const shown = preview.isSuccess ? preview.data : undefined;
  const plan = shown && 'plan' in shown ? shown.plan : undefined;

  const draft = useDraft(sessionId);
  const [failure, setFailure] = useState<{ choice: unknown; refused: Refused }>();
  const recheck = () => {
    setFailure(undefined);
    void preview.refetch();
  };
  const [changed, setChanged] = useState(false);
  const [pushed, setPushed] = useState<{ landing: Landing; notes: string[] }>();
  // The user's word holds for the commits that were shown, and for no others.
  const [allowed, setAllowed] = useState<string>();
  const reverts = JSON.stringify(plan?.reverts);
  const allowRevert = plan !== undefined && allowed === reverts;
  const consent = {
    reverts: { given: allowRevert, onChange: (given: boolean) => setAllowed(given ? reverts : undefined) },
    outside: {
      given: !!choice.includeOutside,
      onChange: (includeOutside: boolean) => setChoice({ ...choice, includeOutside }),
    },
  };
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  const message = choice.mode === 'commits' ? undefined : draft.message;
  const planned = new Set(plan?.commits.map(({ key }) => key));
  const messages = Object.fromEntries(Object.entries(draft.commits).filter(([key]) => planned.has(key)));
  const action = useMutation({
    mutationFn: async () => {
      setFailure(undefined);
      const { signal } = (running.current = new AbortController());
      const request = { sessionId, ...choice, message, messages, allowRevert, shown: plan?.digest };
      const result = await api.landing.land(request, { signal });
      running.current = null;
      setChanged(result.status === 'changed');
      if (result.status === 'refused') return setFailure({ choice, refused: result });
      if (result.status !== 'done') return recheck();
      setDraft(sessionId);
      if (result.landing.pushed) return setPushed({ landing: result.landing, notes: result.plan.notes });
      close();
      const news = result.plan.notes.filter((note) => !plan?.notes.includes(note));
      showSuccess([`Landed on ${result.landing.branch} as ${result.landing.head.slice(0, 7)}`, ...news].join('\n'), {
        label: 'Undo…',
        run: () => undoLandingDialog.open({ session }),
      });
    },
  });

  if (pushed) return <PushedDialog {...pushed} />;
  const blank = [message, ...Object.values(messages)].some((text) => text?.trim() === '');
  const needsWord =
    (!!plan?.reverts.length && !allowRevert) || (!!plan?.outside.some(({ lands }) => lands) && !choice.includeOutside);
  const disabled = preview.isFetching || shown?.status !== 'preview' || blank || needsWord;
  const landable = plan && (shown?.status === 'preview' || shown?.status === 'refused');
  return (
    <Dialog
      title="Land this session"
      description="Its files land as they are now, through your own git and its hooks."
      submit={landable ? { label: confirmOf(plan), action, disabled } : undefined}
    >
      <fieldset disabled={action.isPending} className="flex min-w-0 flex-col gap-3.5">
        <Choice
          label="How to land"
          options={MODES}
          value={choice.mode}
          onChange={(mode) => setChoice({ mode, into: choice.into })}
        />
        <Destination
          session={session}
          into={choice.into ?? plan?.into ?? (shown && 'into' in shown ? shown.into : undefined)}
          push={plan?.push}
          onChange={(into) => setChoice({ mode: choice.mode, into })}
        />
        {failure?.choice === choice && <RefusalNote tried refused={failure.refused} />}
        <UnsavedNote sessionId={session.id}>They do not land unless you save them first.</UnsavedNote>
        {changed && (
          <Note tone="attention">Nothing has landed, because the work changed after the preview. Check it again.</Note>
        )}
        <WhenLoaded result={preview} loading="Working out what would land…">
          {(result) => <LandPreview session={session} result={result} consent={consent} onRecheck={recheck} />}
        </WhenLoaded>
        <LastLanding session={session} />
      </fieldset>
    </Dialog>
  );
}

interface DestinationProps {
  session: Session;
  into: string | undefined;
  push: LandingPlan['push'] | undefined;
  onChange: (into: string) => void;
}

function Destination({ session: { projectId, branch, ownWorktree }, into, push, onChange }: DestinationProps) {
  const { data: all = [] } = useBranches(projectId);
  const branches = new Set([...(into ? [into] : []), ...all.filter((name) => !ownWorktree || name !== branch)]);
  return (
    <div className="flex items-center gap-2.5">
      <label className="flex shrink-0 items-center gap-2.5 font-medium">
        Into
        <select
          className="field w-44! truncate py-1! font-mono text-sm font-normal"
          value={into ?? ''}
          onChange={(event) => onChange(event.target.value)}
        >
          {!into && <option value="">Branch…</option>}
          {[...branches].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      {push && (
        <span title={`${push.remote}/${push.branch}`} className="truncate text-sm text-muted">
          from{' '}
          <span className="font-mono">
            {push.remote}/{push.branch}
          </span>
        </span>
      )}
    </div>
  );
}

function LastLanding({ session }: { session: Session }) {
  const { data: landings } = useQuery({
    queryKey: ['landing', 'list', session.id],
    queryFn: () => api.landing.list({ sessionId: session.id }),
  });
  const last = landings?.findLast(({ undone }) => !undone);
  if (!last) return null;
  const undo = <Button onClick={() => undoLandingDialog.open({ session })}>Undo that landing…</Button>;
  return (
    <ActionRow action={last.pushed ? <PullRequestLink pushed={last.pushed} /> : undo}>
      {last.pushed ? 'Pushed' : 'Landed'} “<bdi>{last.subject}</bdi>”{' '}
      {last.pushed ? `to ${last.pushed.remote}` : `on ${last.branch}`}, {moment(last.at)}.
    </ActionRow>
  );
}

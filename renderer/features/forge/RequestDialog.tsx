import { useMutation, useQuery } from '@tanstack/react-query';
import { ArrowDownToLine, CircleCheck, CircleMinus, CircleX, Clock, ExternalLink, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import {
  isUnmerged,
  requestStatus,
  troublesOf,
  type ForgeCheck,
  type MergeMethod,
  type PullRequest,
} from '../../../shared/forge';
import { count } from '../../../shared/words';
import { isLive, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { moment } from '../../lib/format';
import { mutateOnce } from '../../lib/mutation';
import { showReview, showTerminal } from '../../state/navigation';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { closeDialog, useCloseDialog } from '../../ui/dialog-state';
import { Choice } from '../../ui/fields';
import { RowList } from '../../ui/files';
import { Loading } from '../../ui/Loading';
import { Note } from '../../ui/Note';
import { showError, showSuccess } from '../../ui/toasts';
import { showLanding, updateFromBaseDialog } from '../landing';

const METHODS: Record<MergeMethod, string> = { squash: 'Squash and merge', merge: 'Merge', rebase: 'Rebase and merge' };

/** In the order in which they are listed. */
const CHECK_STYLES = {
  failed: { Icon: CircleX, ink: 'text-removed' },
  pending: { Icon: Clock, ink: 'text-attention' },
  passed: { Icon: CircleCheck, ink: 'text-added' },
  skipped: { Icon: CircleMinus, ink: 'text-muted' },
};

export function RequestDialog({ sessionId }: { sessionId: string }) {
  const session = useWorkspace().sessions.find(({ id }) => id === sessionId);
  const close = useCloseDialog();
  const refresh = useQuery({
    queryKey: ['forge', 'refresh', sessionId],
    queryFn: () => api.forge.refresh({ sessionId }),
  });
  const request = session?.pullRequest;
  const [chosen, setMethod] = useState<MergeMethod>();
  const method = chosen ?? request?.methods[0];
  const action = useMutation({
    mutationFn: async () => {
      const after = await api.forge.merge({ sessionId, method: method!, head: request!.head });
      close();
      showSuccess(isUnmerged(after) ? `#${after.number} waits on the forge to be merged` : `Merged #${after.number}`);
    },
  });
  const retry = useMutation({
    mutationFn: async () => {
      const { opened, note } = await api.landing.openRequest({ sessionId, mode: 'pr' });
      if (!opened) throw new Error(note);
    },
  });
  if (!session) return null;

  const isUnopened = !request && session.landed?.pushed?.opened === false;
  const canMerge = request?.state === 'open' && !request.conflicts && method;
  const isTroubled = troublesOf(request ?? null).length > 0;
  const canPull = session.ownWorktree && !session.folderGone && (!request || isUnmerged(request));
  return (
    <Dialog
      title={request ? <bdi>{`#${request.number} ${request.title}`}</bdi> : 'Pull request'}
      description={
        request && `${request.branch} into ${request.base}${request.checkedAt ? `: ${requestStatus(request)}` : ''}`
      }
      cancelLabel="Close"
      submit={
        canMerge
          ? {
              label: METHODS[method] + (isTroubled ? ' anyway' : ''),
              variant: isTroubled ? 'plain' : 'primary',
              action,
              disabled: refresh.isFetching,
            }
          : isUnopened
            ? { label: 'Try gh again', action: retry }
            : undefined
      }
    >
      {(refresh.error ?? request?.problem) && (
        <Note tone="attention">{refresh.error?.message ?? request?.problem}</Note>
      )}
      {!request && refresh.isFetching && <Loading>Asking the forge…</Loading>}
      {!request && refresh.isSuccess && <Note tone="info">The session’s branch has no open pull request.</Note>}
      {request && <Details session={session} request={request} />}
      <div className="flex items-center gap-2">
        {canPull && (
          <Button icon={ArrowDownToLine} onClick={() => updateFromBaseDialog.open({ session, pull: true })}>
            Pull changes…
          </Button>
        )}
        <Button onClick={() => showLanding(session, 'pr')}>
          {isUnopened || (request && isUnmerged(request)) ? 'Push…' : 'Open a pull request…'}
        </Button>
        <span className="flex-1 truncate text-right text-sm text-muted">
          {request?.checkedAt && `As of ${moment(request.checkedAt)}`}
        </span>
        <IconButton
          icon={RefreshCw}
          label="Ask the forge again"
          aria-busy={refresh.isFetching}
          onClick={() => void refresh.refetch()}
        />
        {request && <Link url={request.url} label="View it on the forge" />}
      </div>
      {canMerge && request.methods.length > 1 && (
        <Choice
          label="How to merge"
          options={request.methods.map((value) => ({ value, label: METHODS[value] }))}
          value={method}
          onChange={setMethod}
        />
      )}
    </Dialog>
  );
}

function Link({ url, label }: { url: string; label: string }) {
  return (
    <a
      href={url}
      target="_blank"
      rel="noreferrer"
      aria-label={label}
      title={label}
      className="grid size-6 shrink-0 place-items-center text-accent"
    >
      <ExternalLink />
    </a>
  );
}

function Details({ session, request }: { session: Session; request: PullRequest }) {
  const order = Object.keys(CHECK_STYLES);
  const checks = request.checks.toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
  const { data: rest } = useQuery({
    queryKey: ['landing', 'unpushed', session.id, request.head],
    queryFn: ({ signal }) =>
      api.landing.land({ sessionId: session.id, mode: 'pr', dryRun: true, fetch: false }, { signal }),
    enabled: isUnmerged(request),
  });
  const unpushed = rest?.status === 'preview' && rest.plan.files.length;
  const readComments = () => {
    closeDialog();
    showReview(session.id, { kind: 'all' });
  };
  return (
    <>
      {request.conflicts && isUnmerged(request) && (
        <div className="flex items-center gap-3">
          <p className="min-w-0 flex-1 text-attention wrap-anywhere">It conflicts with {request.base}.</p>
          {session.ownWorktree && !session.folderGone && (
            <Button onClick={() => updateFromBaseDialog.open({ session, remoteBase: true })}>
              Update the session…
            </Button>
          )}
        </div>
      )}
      {request.isAhead && (
        <Note tone="attention">It has commits that the session lacks. Pull them to read them before you merge.</Note>
      )}
      {!!unpushed && isUnmerged(request) && (
        <Note tone="attention">The session has changes to {count(unpushed, 'file')} that are not pushed.</Note>
      )}
      {checks.length > 0 && (
        <RowList label="Checks on the forge" items={checks}>
          {(check) => <CheckRow key={check.id} session={session} check={check} />}
        </RowList>
      )}
      {request.reviews.length > 0 && (
        <RowList label="Reviews" items={request.reviews}>
          {({ author, verdict, summary }) => {
            const { Icon, ink } = CHECK_STYLES[verdict === 'approved' ? 'passed' : 'failed'];
            return (
              <>
                <Icon className={ink} />
                <span className="shrink-0">
                  {author} {verdict === 'approved' ? 'approved' : 'requested changes'}
                </span>
                <bdi className="truncate text-muted">{summary}</bdi>
              </>
            );
          }}
        </RowList>
      )}
      {(request.openThreads > 0 || request.reviews.some(({ summary }) => summary)) && (
        <div className="flex items-center gap-3">
          <p className="flex-1 text-muted">
            {request.openThreads > 0 && `${count(request.openThreads, 'conversation')} not resolved.`}
          </p>
          {!session.expired && <Button onClick={readComments}>Read them in the desk</Button>}
        </div>
      )}
    </>
  );
}

function CheckRow({ session, check: { id, name, state, url } }: { session: Session; check: ForgeCheck }) {
  const { Icon, ink } = CHECK_STYLES[state];
  const send = useMutation({
    mutationFn: async () => {
      await api.forge.sendLog({ sessionId: session.id, checkId: id });
      closeDialog();
      showTerminal(session.id);
    },
    onError: (error) => showError(error.message),
  });
  return (
    <>
      <Icon role="img" aria-label={state} className={ink} />
      <bdi className="flex-1 truncate">{name}</bdi>
      {state === 'failed' && isLive(session) && session.takesPrompts && (
        <Button className="h-6!" pending={send.isPending} onClick={() => mutateOnce(send)}>
          Send the log to the agent
        </Button>
      )}
      {url && <Link url={url} label={`View ${name} on the forge`} />}
    </>
  );
}

import { RefreshCw } from 'lucide-react';
import type { LandingPlan, LandResult } from '../../../shared/landing';
import { count } from '../../../shared/words';
import { isOpen, type Session } from '../../../shared/workspace';
import { showVerify } from '../../state/navigation';
import { Button } from '../../ui/Button';
import { closeDialog } from '../../ui/dialog-state';
import { Message } from '../../ui/Message';
import { Note } from '../../ui/Note';
import { reportFailure } from '../../ui/toasts';
import type { LandChoice } from './choice';
import { updateFromBaseDialog } from './dialogs';
import { LeftOutList, OutsideCommits, Reverts, Uncommitted, Unignored, type Consent } from './Differences';
import { Messages } from './Messages';
import { ActionRow, Conflicts, FileList, RefusalNote } from './parts';
import { askToResolve, canAsk } from './resolve';

interface Props {
  session: Session;
  result: LandResult;
  choice: LandChoice;
  /** False while the user ticks them in a list of their own. */
  listsFiles: boolean;
  consent: Record<'reverts' | 'outside' | 'uncommitted' | 'unignored', Consent>;
  onRecheck: () => void;
}

export function LandPreview({ session, result, choice, listsFiles, consent, onRecheck }: Props) {
  const recheck = <Button onClick={onRecheck}>Check again</Button>;
  if (result.status === 'needs-branch') return <Note tone="info">{result.reason} Choose the branch to land on.</Note>;
  if (result.status === 'unresolved') {
    return (
      <>
        <Conflicts files={result.files}>
          Conflicts are still open in this session. Remove their markers. For a binary or deleted file, stage your
          choice with git.
        </Conflicts>
        <div className="flex gap-2">
          {canAsk(session) && (
            <Button onClick={() => reportFailure(askToResolve(session))}>Ask the agent to resolve</Button>
          )}
          {recheck}
        </div>
      </>
    );
  }

  const { plan } = result;
  return (
    <>
      {result.status === 'refused' && (
        <>
          <RefusalNote refused={result} />
          <div>{recheck}</div>
        </>
      )}
      {plan && result.status === 'nothing' && plan.unselected.length > 0 && (
        <Note tone="info">Nothing that is ticked is left to land.</Note>
      )}
      {plan && result.status === 'nothing' && plan.leftOut.length > 0 && (
        <>
          <Note tone="attention">Nothing can land, though {plan.into} lacks some of this session’s work.</Note>
          <LeftOutList plan={plan} />
        </>
      )}
      {plan && result.status === 'nothing' && plan.leftOut.length + plan.unselected.length === 0 && (
        <Note tone="info">
          There is nothing to land: {plan.push?.again ? `${plan.push.remote}/${plan.push.branch}` : plan.into} has all
          of this session’s work.
        </Note>
      )}
      {plan?.request && plan.push?.again && result.status === 'nothing' && (
        <Messages sessionId={session.id} plan={plan} choice={choice} />
      )}
      {plan && result.status === 'conflict' && (
        <Conflicts files={plan.conflicts}>
          This session conflicts with {plan.behind?.branch ?? plan.into}, so it cannot land yet.
        </Conflicts>
      )}
      {plan && <OutsideCommits plan={plan} consent={consent.outside} />}
      {plan && <Uncommitted plan={plan} consent={consent.uncommitted} />}
      {plan && result.status !== 'nothing' && result.status !== 'conflict' && (
        <>
          <Reverts plan={plan} consent={consent.reverts} />
          <Unignored plan={plan} consent={consent.unignored} />
          <LeftOutList plan={plan} />
          <Warnings session={session} warnings={plan.warnings} />
          {plan.notes.map((note) => (
            <Note key={note} tone="info">
              {note}
            </Note>
          ))}
          <Messages sessionId={session.id} plan={plan} choice={choice} />
          {listsFiles && <FileList heading="will land" files={plan.files} />}
        </>
      )}
      {plan && <Behind session={session} plan={plan} />}
    </>
  );
}

function Behind({ session, plan: { behind, conflicts } }: { session: Session; plan: LandingPlan }) {
  if (!behind) return null;
  const update = () => updateFromBaseDialog.open({ session, from: behind.branch });
  return (
    <ActionRow
      action={
        <Button variant={conflicts.length > 0 ? 'primary' : 'plain'} icon={RefreshCw} onClick={update}>
          Update the session…
        </Button>
      }
    >
      {conflicts.length > 0
        ? 'An update brings the conflicts into its files, where they can be resolved.'
        : `${behind.branch} has ${count(behind.commits, 'commit')} that this session lacks, and no conflict with it.`}
    </ActionRow>
  );
}

function Warnings({ session, warnings }: { session: Session; warnings: string[] }) {
  if (warnings.length === 0) return null;
  const verify = () => {
    closeDialog();
    showVerify(session.id);
  };
  return (
    <Note tone="attention">
      <div className="flex items-center gap-3">
        <ul aria-label="Warnings" className="min-w-0 flex-1 self-start font-medium">
          {warnings.map((warning) => (
            <li key={warning}>
              <Message>{warning}</Message>
            </li>
          ))}
        </ul>
        {isOpen(session) && (
          <Button className="-my-1 -mr-2 self-start" onClick={verify}>
            See the checks
          </Button>
        )}
      </div>
    </Note>
  );
}

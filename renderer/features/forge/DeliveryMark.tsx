import {
  ArrowUpFromLine,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  Undo2,
} from 'lucide-react';
import { requestStatus, troublesOf } from '../../../shared/forge';
import { landedText } from '../../../shared/landing';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { moment } from '../../lib/format';
import { showLanding } from '../landing';
import { requestDialog } from './dialogs';

const ICONS = { open: GitPullRequest, draft: GitPullRequestDraft, merged: GitMerge, closed: GitPullRequestClosed };

/** How far a session's work has gone. A landing that is newer than a finished request takes its place. */
function deliveryOf({ landed, pullRequest: request }: Session) {
  const since = landed?.turnsSince ? `, ${count(landed.turnsSince, 'turn')} since` : '';
  const isOvertaken =
    request?.state !== 'open' && request?.state !== 'draft' && landed && landed.pushed?.branch !== request?.branch;
  if (request && !isOvertaken) {
    const status = request.checkedAt ? requestStatus(request) : 'not checked';
    const ink = troublesOf(request).length > 0 ? 'text-removed' : request.state === 'merged' ? 'text-added' : '';
    const text = `#${request.number} · ${status}${request.problem && request.checkedAt ? ' (may be old)' : ''}`;
    return {
      Icon: ICONS[request.state],
      ink,
      text: text + (landed?.partial ? ', a part of the work' : '') + since,
      detail: request.title,
      isPushed: true,
    };
  }
  if (!landed) return null;
  const { pushed, branch, at, lost } = landed;
  if (lost) {
    const detail = `It landed ${moment(at)}, but ${branch} has since been reset or has reverted it`;
    return { Icon: Undo2, ink: 'text-attention', text: landedText(landed), detail, isPushed: false };
  }
  return pushed
    ? {
        Icon: ArrowUpFromLine,
        ink: '',
        text: landedText(landed) + since,
        detail: `To ${pushed.remote}/${pushed.branch}, ${moment(at)}`,
        isPushed: true,
      }
    : {
        Icon: GitMerge,
        ink: 'text-added',
        text: landedText(landed) + since,
        detail: `On ${branch}, ${moment(at)}`,
        isPushed: false,
      };
}

export const deliveryText = (session: Session) => deliveryOf(session)?.text ?? 'not landed';

export function DeliveryMark({ session, className = '' }: { session: Session; className?: string }) {
  const delivery = deliveryOf(session);
  if (!delivery) return null;
  const { Icon, ink, text, detail } = delivery;
  return (
    <span title={`${text}\n${detail}`} className={`flex min-w-0 items-center gap-1 text-sm text-muted ${className}`}>
      <Icon className={`size-3 ${ink}`} />
      <span className="truncate">{text}</span>
    </span>
  );
}

export function DeliveryButton({ session }: { session: Session }) {
  const delivery = deliveryOf(session);
  if (!delivery) return null;
  return (
    <button
      type="button"
      className="flex h-7 min-w-7 items-center rounded-md px-2 hover:bg-raised"
      onClick={() => (delivery.isPushed ? requestDialog.open({ sessionId: session.id }) : showLanding(session))}
    >
      <DeliveryMark session={session} />
    </button>
  );
}

import type { VerifyEvent } from '../../../shared/checks';
import { moment } from '../../lib/format';
import { Message } from '../../ui/Message';
import { CHECK_EVENTS } from '../checks';
import { DetailHeader } from './DetailHeader';

export function EventDetail({ event: { kind, at, afterTurn, text } }: { event: VerifyEvent }) {
  return (
    <>
      <DetailHeader
        title={CHECK_EVENTS[kind].title}
        facts={[moment(at), afterTurn > 0 ? `after turn ${afterTurn}` : 'before the first turn']}
      />
      <p className="whitespace-pre-line wrap-anywhere">
        <Message>{text}</Message>
      </p>
    </>
  );
}

export function EventRow({ event }: { event: VerifyEvent }) {
  const { Icon, ink, title } = CHECK_EVENTS[event.kind];
  return (
    <>
      <Icon className={`ml-1 size-3 ${ink}`} />
      <span title={event.text} className="flex-1 truncate text-sm text-muted">
        {title}
      </span>
    </>
  );
}

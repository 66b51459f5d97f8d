import { count, listSome } from '../../../shared/words';
import { useWorkspace } from '../../engine/workspace';
import { useNow } from '../../lib/useNow';
import { Checkbox } from '../../ui/fields';
import { Note } from '../../ui/Note';

/** The engine sweeps once an hour. */
const HOUR_MS = 60 * 60 * 1000;
const DAY_MS = 24 * HOUR_MS;
const MOST_NAMED = 3;

interface Shortening {
  days: number;
  /** The names of the sessions that the next sweep would expire. */
  due: string[];
  needsConsent: boolean;
}

/** What an edit of the retention would do. Null unless it shortens it. */
export function useShorterRetention(saved: number | undefined, days: number | undefined): Shortening | null {
  const { sessions } = useWorkspace();
  const now = useNow(60_000);
  if (saved === undefined || days === undefined || !(days >= 0 && days < saved)) return null;
  const due = sessions.flatMap(({ name, closedAt, expiresAt }) =>
    expiresAt !== null && closedAt !== null && closedAt + days * DAY_MS <= now + HOUR_MS ? name : [],
  );
  return { days, due, needsConsent: due.length > 0 || days * DAY_MS <= HOUR_MS };
}

export function ShorterRetention(props: Shortening & { agreed: boolean; onAgree: (agreed: boolean) => void }) {
  const { days, due, needsConsent, agreed, onAgree } = props;
  const names = listSome(
    due.map((name) => `“${name}”`),
    MOST_NAMED,
  );
  const when = days === 0 ? 'within an hour of its closing' : `${count(days, 'day')} after it closes`;
  return (
    <>
      <Note tone={needsConsent ? 'attention' : 'info'}>
        A session’s snapshots will be deleted {when}, also in removed projects. It can then no longer be reviewed,
        undone or resumed. Pinned sessions are spared, and those that hold the only copy of something.
        {due.length > 0 && ` Due within the hour: ${count(due.length, 'closed session')}, ${names}.`}
      </Note>
      {needsConsent && <Checkbox label="I do not need those snapshots" checked={agreed} onChange={onAgree} />}
    </>
  );
}

import { Pin, PinOff, Play } from 'lucide-react';
import type { Session } from '../../shared/workspace';
import { timeLeft } from '../text/format';
import { Button } from '../ui/Button';
import { useNow } from '../ui/useNow';
import { resumeSession, togglePin } from './actions';

const SOON_MS = 2 * 86_400_000;

/** How long a closed session's snapshots will be kept. */
export function Retention({ session: { expired, expiresAt } }: { session: Session }) {
  const now = useNow(60_000);
  if (expired) return <span>snapshots expired</span>;
  if (expiresAt === null) return <span>pinned, never expires</span>;
  return <span className={expiresAt - now < SOON_MS ? 'text-attention' : ''}>{timeLeft(expiresAt, now)}</span>;
}

export function ClosedSessionActions({ session }: { session: Session }) {
  if (session.expired) return null;
  return (
    <>
      <Button icon={session.pinned ? PinOff : Pin} onClick={() => togglePin(session)}>
        {session.pinned ? 'Unpin' : 'Pin'}
      </Button>
      <Button icon={Play} onClick={() => resumeSession(session)}>
        Resume
      </Button>
    </>
  );
}

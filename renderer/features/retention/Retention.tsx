import { Archive, Pin, PinOff, Play, Trash2 } from 'lucide-react';
import { describeOnlyCopies } from '../../../shared/closing';
import { isOpen, type Session } from '../../../shared/workspace';
import { timeLeft } from '../../lib/format';
import { useNow } from '../../lib/useNow';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { resumeSession, togglePin } from '../sessions';
import { discardDialog } from './dialogs';
import { useOnlyCopies } from './only-copies';

const SOON_MS = 2 * 86_400_000;

/** How long a closed session's snapshots will be kept, or why they are kept back. */
export function Retention({ session }: { session: Session }) {
  const { expired, expiresAt } = session;
  const now = useNow(60_000);
  const only = useOnlyCopies(session);
  const why = only ? `. ${describeOnlyCopies(only)}` : '';
  if (expired) return <span>snapshots expired{why}</span>;
  if (expiresAt === null) return <span>pinned, never expires{why}</span>;
  if (only) return <span>kept back from expiry{why}</span>;
  return <span className={expiresAt - now < SOON_MS ? 'text-attention' : ''}>{timeLeft(expiresAt, now)}</span>;
}

export function ClosedSessionActions({ session }: { session: Session }) {
  const only = useOnlyCopies(session);
  return (
    <>
      {only && (
        <Button icon={Trash2} onClick={() => discardDialog.open({ session })}>
          Discard…
        </Button>
      )}
      {!session.expired && (
        <>
          <Button icon={session.pinned ? PinOff : Pin} onClick={() => togglePin(session)}>
            {session.pinned ? 'Unpin' : 'Pin'}
          </Button>
          <Button icon={Play} onClick={() => resumeSession(session)}>
            Resume
          </Button>
        </>
      )}
    </>
  );
}

export function ClosedNotice({ session }: { session: Session }) {
  if (isOpen(session)) return null;
  return (
    <Banner tone="info" icon={Archive} actions={<ClosedSessionActions session={session} />}>
      Closed{session.folderGone && ', and its worktree removed'} · <Retention session={session} />
    </Banner>
  );
}

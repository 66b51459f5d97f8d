import { X } from 'lucide-react';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Banner } from '../../ui/Banner';
import { IconButton } from '../../ui/Button';
import { focusView } from '../../ui/focus';
import { reportFailure } from '../../ui/toasts';
import { ProposalCard } from './ProposalCard';
import { SetupPanel } from './SetupPanel';

export function SetupNotices({ session }: { session: Session }) {
  const dismiss = () => reportFailure(api.setup.dismissWarnings({ sessionId: session.id }).then(focusView));
  return (
    <>
      {session.warnings.length > 0 && (
        <Banner tone="attention" actions={<IconButton icon={X} label="Dismiss the warning" onClick={dismiss} />}>
          {session.warnings.join('\n')}
        </Banner>
      )}
      <ProposalCard session={session} />
      <SetupPanel session={session} />
    </>
  );
}

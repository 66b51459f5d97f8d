import { GitMerge } from 'lucide-react';
import { isOpen, type Session } from '../../../shared/workspace';
import { useMutation } from '@tanstack/react-query';
import { mutateOnce } from '../../lib/mutation';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { finishSession } from '../landing';

/** Offers to clean up once the pull request is merged, until the session goes on to other work. */
export function RequestNotice({ session }: { session: Session }) {
  const { pullRequest: request, landed } = session;
  const finish = useMutation({ mutationFn: () => finishSession(session) });
  const hasGoneOn =
    session.workingSince !== null || (landed && (landed.turnsSince > 0 || landed.pushed?.branch !== request?.branch));
  if (request?.state !== 'merged' || !isOpen(session) || hasGoneOn) return null;
  const action = (
    <Button pending={finish.isPending} onClick={() => mutateOnce(finish)}>
      Close and clean up
    </Button>
  );
  return (
    <Banner tone={finish.error ? 'error' : 'info'} icon={GitMerge} actions={action}>
      {finish.error?.message ?? `Pull request #${request.number} is merged into ${request.base}.`}
    </Banner>
  );
}

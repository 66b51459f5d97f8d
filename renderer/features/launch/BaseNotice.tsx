import { GitBranch, X } from 'lucide-react';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Banner } from '../../ui/Banner';
import { Button, IconButton } from '../../ui/Button';
import { focusView } from '../../ui/focus';
import { reportFailure } from '../../ui/toasts';
import { startWithOneClick, useOneClickSessions } from './actions';
import { behindText, useBaseState } from './base-state';

/** One click asks nothing, so the offers of the form are made here, for as long as nothing has happened in the session. */
export function BaseNotice({ session }: { session: Session }) {
  const { id, projectId, agent, turnCount, queue, terminals, state } = session;
  const isFresh = useOneClickSessions((all) => !!all[id]) && turnCount + queue.length + terminals.length === 0;
  const { behind, uncommitted = 0 } = useBaseState(projectId, undefined, isFresh) ?? {};
  if (!isFresh || (!behind && uncommitted === 0) || state === 'working') return null;

  const dismiss = () => useOneClickSessions.setState({ [id]: false });
  const startAgain = async (options: { base?: string; withChanges?: boolean }) => {
    dismiss();
    await (
      await startWithOneClick({ projectId, agent, ...options })
    ).started;
    // If something was done in it after all, that goes to its branch, or it stays open.
    await api.sessions.close({ sessionId: id, removeWorktree: true });
  };
  return (
    <Banner
      tone="info"
      icon={GitBranch}
      actions={
        <>
          {behind && (
            <Button onClick={() => reportFailure(startAgain({ base: behind.upstream }))}>Start again from that</Button>
          )}
          {uncommitted > 0 && (
            <Button onClick={() => reportFailure(startAgain({ withChanges: true }))}>Start again with them</Button>
          )}
          <IconButton icon={X} label="Go on as it is" onClick={() => (dismiss(), focusView())} />
        </>
      }
    >
      {behind && behindText(behind)}{' '}
      {uncommitted > 0 && `Your checkout has uncommitted changes to ${count(uncommitted, 'file')}.`}
    </Banner>
  );
}

import { useMutation } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import { useState } from 'react';
import type { Check } from '../../../shared/checks';
import { isLive, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { hasAgent, useWorkspace } from '../../engine/workspace';
import { mutateOnce } from '../../lib/mutation';
import { useTypedText } from '../../lib/typed-text';
import { showTerminal } from '../../state/navigation';
import { Button } from '../../ui/Button';
import { focusView, OWN_KEYS } from '../../ui/focus';
import { Note } from '../../ui/Note';
import { AskToCheck } from './AskToCheck';
import { trustedChecks } from './config';
import { LevelCard } from './LevelCard';
import { useChecks } from './store';

export function SelfCheckCard({ session }: { session: Session }) {
  const checks = trustedChecks(useChecks(session.id)?.config);
  const agent = hasAgent(session, useWorkspace());
  return (
    <LevelCard level={1}>
      {agent && checks.length > 0 ? (
        <PromptBox session={session} checks={checks} />
      ) : (
        <p className="text-muted">
          {agent ? 'This needs trusted checks, which are set up below.' : 'A shell session has no agent to ask.'}
        </p>
      )}
    </LevelCard>
  );
}

function PromptBox({ session, checks }: { session: Session; checks: Check[] }) {
  const sessionId = session.id;
  const [text, setText] = useTypedText(`self-check ${sessionId}`);
  const [verify, setVerify] = useState(true);
  const ready = isLive(session) && text.trim() !== '';
  const action = useMutation({
    mutationFn: async () => {
      await api.queue.add({ sessionId, text, verify });
      setText();
      showTerminal(sessionId);
    },
  });
  return (
    <>
      <textarea
        dir="auto"
        aria-label="Prompt"
        placeholder={isLive(session) ? 'What should the agent do?' : 'Restart the agent to send it a prompt.'}
        className="field max-h-40 resize-none field-sizing-content"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={({ key, metaKey, ctrlKey, nativeEvent }) => {
          if (nativeEvent.isComposing) return;
          if (key === 'Escape') focusView();
          if (key === 'Enter' && (metaKey || ctrlKey) && ready) mutateOnce(action);
        }}
        {...OWN_KEYS}
      />
      {action.error && <Note tone="error">{action.error.message}</Note>}
      <div className="flex items-start justify-between gap-3">
        <AskToCheck checks={checks} checked={verify} onChange={setVerify} />
        <Button icon={Send} disabled={!ready} pending={action.isPending} onClick={() => mutateOnce(action)}>
          Send
        </Button>
      </div>
    </>
  );
}

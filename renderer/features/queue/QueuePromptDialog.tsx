import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { hasAgent, useWorkspace } from '../../engine/workspace';
import { useTypedText } from '../../lib/typed-text';
import { showTerminal } from '../../state/navigation';
import { Dialog } from '../../ui/Dialog';
import { TextArea } from '../../ui/fields';
import { useCloseDialog } from '../../ui/dialog-state';
import { AskToCheck, useTrustedChecks } from '../checks';

export function QueuePromptDialog({ session }: { session: Session }) {
  const close = useCloseDialog();
  const [text, setText] = useTypedText(`queue ${session.id}`);
  const [verify, setVerify] = useState(false);
  const checks = useTrustedChecks(session.projectId);
  const agent = hasAgent(session, useWorkspace());
  const action = useMutation({
    mutationFn: async () => {
      await api.queue.add({ sessionId: session.id, text, verify });
      setText();
      close();
      showTerminal(session.id);
    },
  });
  return (
    <Dialog
      title="Queue a prompt"
      description="It is sent once the agent is idle, and never into a permission dialog."
      submit={{ label: 'Queue', action, disabled: !text.trim() }}
    >
      <TextArea autoFocus aria-label="Prompt" rows={5} value={text} onChange={setText} />
      {agent && <AskToCheck checks={checks} checked={verify} onChange={setVerify} />}
    </Dialog>
  );
}

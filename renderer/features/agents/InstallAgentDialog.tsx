import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Agent } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Note } from '../../ui/Note';
import { showSuccess } from '../../ui/toasts';
import { InstallCommand } from './InstallCommand';

export function InstallAgentDialog({ agent }: { agent: Agent }) {
  const close = useCloseDialog();
  const [stillMissing, setStillMissing] = useState(false);
  const action = useMutation({
    mutationFn: async () => {
      setStillMissing(false);
      const agents = await api.engine.findAgents();
      if (!agents.some(({ id, path }) => id === agent.id && path)) return setStillMissing(true);
      close();
      showSuccess(`Found ${agent.name}.`);
    },
  });
  return (
    <Dialog
      title={`${agent.name} is not installed`}
      description={
        agent.install
          ? 'Run this in a terminal, then look again.'
          : 'Install it, or correct its command in the settings file, then look again.'
      }
      submit={{ label: 'Look again', action, autoFocus: true }}
    >
      {agent.install && (
        <div className="rounded-lg border bg-background py-1.5 pr-1.5 pl-3">
          <InstallCommand command={agent.install} />
        </div>
      )}
      {stillMissing && <Note tone="attention">{agent.name} is still not on your login shell’s PATH.</Note>}
    </Dialog>
  );
}

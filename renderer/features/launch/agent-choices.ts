import { useState } from 'react';
import type { AgentChoice } from '../../../shared/settings';
import { api } from '../../engine/connection';
import { usePreferences } from '../../engine/preferences';
import { reportFailure } from '../../ui/toasts';

/** Each agent's model and permission mode in a form, which start as they were last used. */
export function useAgentChoices() {
  const saved = usePreferences(({ agentChoices }) => agentChoices);
  const [changed, setChanged] = useState<Record<string, AgentChoice>>();
  const all = changed ?? saved;
  return {
    all,
    fieldsOf: (agent: string) => ({
      value: all[agent] ?? {},
      onChange: (choice: AgentChoice) => setChanged({ ...all, [agent]: choice }),
    }),
    remember: () => changed && reportFailure(api.preferences.update({ agentChoices: changed })),
  };
}

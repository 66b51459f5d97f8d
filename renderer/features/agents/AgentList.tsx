import { useMutation } from '@tanstack/react-query';
import { CircleCheck, CircleDashed, RefreshCw } from 'lucide-react';
import type { Agent } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { mutateOnce } from '../../lib/mutation';
import { Button } from '../../ui/Button';
import { Loading } from '../../ui/Loading';
import { InstallCommand } from './InstallCommand';

/** Which agents were found, and how to install the rest. */
export function AgentList() {
  const agents = useWorkspace().agents?.filter((agent) => agent.detection !== 'manual');
  const lookAgain = useMutation({ mutationFn: () => api.engine.findAgents() });
  return (
    <section aria-label="Agents" className="mt-9 min-h-50 w-full">
      <header className="mb-1.5 flex h-7 items-center justify-between pl-1">
        <h2 className="font-medium text-muted">Agents on this machine</h2>
        {agents?.some((agent) => !agent.path) && (
          <Button variant="quiet" icon={RefreshCw} pending={lookAgain.isPending} onClick={() => mutateOnce(lookAgain)}>
            Look again
          </Button>
        )}
      </header>
      {agents ? (
        <ul className="divide-y rounded-[10px] border bg-panel">
          {agents.map((agent) => (
            <AgentRow key={agent.id} agent={agent} />
          ))}
        </ul>
      ) : (
        <Loading>Looking for agents…</Loading>
      )}
    </section>
  );
}

function AgentRow({ agent }: { agent: Agent }) {
  return (
    <li className="flex min-h-10 items-center gap-2.5 pr-2 pl-3.5">
      {agent.path ? (
        <CircleCheck className="text-added" />
      ) : (
        <CircleDashed role="img" aria-label="Not installed" className="text-muted" />
      )}
      <span className="mr-auto shrink-0 font-medium">{agent.name}</span>
      {!agent.path && agent.install ? (
        <InstallCommand command={agent.install} />
      ) : (
        <span title={agent.path ?? undefined} className="pr-1.5 text-sm text-muted">
          {agent.path ? 'Found' : 'Not found'}
        </span>
      )}
    </li>
  );
}

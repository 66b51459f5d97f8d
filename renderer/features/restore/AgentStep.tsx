import { useMutation, useQuery } from '@tanstack/react-query';
import { Bot } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { reviewersAmong } from '../../../shared/reviewer';
import { count, dependentList } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Elapsed } from '../../ui/Elapsed';
import { Choice } from '../../ui/fields';
import { Loading } from '../../ui/Loading';
import type { Frame, PlanStep, SettleStep } from './steps';
import { otherWork } from './wording';

interface Props {
  session: Session;
  title: string;
  frame: Frame;
  step: SettleStep;
  /** An answer costs time and tokens, so a look at the other ways does not lose it. */
  lastAnswer: PlanStep | undefined;
  onAnswer: (answer: PlanStep) => void;
}

/** Has a read-only agent settle the conflicts. Leaving stops it. */
export function AgentStep({ session, title, frame, step: { plan, conflict }, lastAnswer, onAnswer }: Props) {
  const sessionId = session.id;
  const agents = reviewersAmong(useWorkspace().agents ?? []);
  const usual = useQuery({
    queryKey: ['reviewer', 'usual', sessionId],
    queryFn: () => api.reviewer.usual({ sessionId }),
  });
  const [chosen, choose] = useState<string>();
  const agent = chosen ?? usual.data ?? undefined;
  const agentName = agents.find(({ id }) => id === agent)?.name ?? 'The agent';

  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);
  const resolve = useMutation({
    mutationFn: async () => {
      const { signal } = (running.current = new AbortController());
      const { request, resolutions } = plan.choices;
      const answer = await api.undo.resolve({ sessionId, request, resolutions, agent }, { signal });
      if (signal.aborted) return;
      onAnswer({ ...plan, choices: { request, resolutions: answer.resolutions }, settledBy: answer.agentName });
    },
  });
  const stop = () => {
    running.current?.abort();
    resolve.reset();
  };
  const conflicts = count(conflict.conflicts?.length ?? 0, 'conflict');

  return (
    <Dialog
      wide
      {...frame}
      title={title}
      description={`An agent reads what conflicts with ${dependentList(conflict) || otherWork(plan.choices.request)}, and the prompts of the turns involved. It changes no file, and you see its answer as a preview.`}
      submit={{ label: 'Resolve', icon: Bot, action: resolve, autoFocus: true }}
    >
      {resolve.isPending ? (
        <div className="flex h-8.5 items-center gap-3">
          <Loading>
            {agentName} is resolving {conflicts}…
          </Loading>
          <span className="ml-auto text-muted">
            <Elapsed since={resolve.submittedAt} />
          </span>
          <Button onClick={stop}>Stop</Button>
        </div>
      ) : (
        <div className="flex flex-wrap items-center justify-between gap-3">
          <Choice
            label="Agent"
            options={agents.map(({ id, name }) => ({ value: id, label: name }))}
            value={agent}
            onChange={choose}
          />
          {lastAnswer && <Button onClick={() => onAnswer(lastAnswer)}>Show the last answer</Button>}
        </div>
      )}
    </Dialog>
  );
}

import { useQuery } from '@tanstack/react-query';
import { Columns2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Attempt, Comparison } from '../../../shared/tasks';
import { count } from '../../../shared/words';
import { isOpen } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { moment } from '../../lib/format';
import { MAX_PANES, showPanes, useNavigation } from '../../state/navigation';
import { useViewFocus } from '../../state/useViewFocus';
import { Button } from '../../ui/Button';
import { VIEW_FOCUS } from '../../ui/focus';
import { FoldedText, Labelled, PlainText } from '../../ui/FoldedText';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { AttemptPreview } from '../run';
import { Changes, Checks, Heading, Reply, State, Time, Tokens, type CellProps } from './cells';
import { FileRows } from './FileRows';
import { useComparison } from './useComparison';

const ROWS: Record<string, (props: CellProps) => ReactNode> = { Checks, Changes, Time, Tokens, Reply };

export function TaskPage() {
  const taskId = useNavigation((navigation) => navigation.taskId);
  return taskId && <TaskView key={taskId} taskId={taskId} />;
}

function TaskView({ taskId }: { taskId: string }) {
  return (
    <WhenLoaded result={useComparison(taskId)} loading="Comparing…">
      {(task) => <Task task={task} />}
    </WhenLoaded>
  );
}

function Task({ task }: { task: Comparison }) {
  const { attempts } = task;
  const open = attempts.flatMap(({ session }) => (session && isOpen(session) ? session : []));
  const ahead = attempts.find(({ laterTurns }) => laterTurns > 0);
  const panes = open.slice(0, MAX_PANES).map(({ id }) => id);
  const { projectId } = task;
  const config = useQuery({
    queryKey: ['checks', 'config', projectId],
    queryFn: () => api.checks.config({ projectId }),
  });
  const canRun = !!config.data?.run;
  useViewFocus();
  const row = (name: string, cell: (attempt: Attempt) => ReactNode) => (
    <tr key={name} className="border-t align-top">
      <th scope="row" className="sticky left-0 bg-background px-3 py-2.5 text-left text-sm/5 font-normal text-muted">
        {name}
      </th>
      {attempts.map((attempt) => (
        <td key={attempt.sessionId} className="border-l px-3 py-2.5">
          {cell(attempt)}
        </td>
      ))}
    </tr>
  );
  return (
    <>
      <header className="flex h-11.5 shrink-0 items-center gap-2.5 border-b pr-2.5 pl-3.5">
        <h1 dir="auto" className="truncate font-semibold">
          {task.name}
        </h1>
        <p className="min-w-24 flex-1 truncate text-sm text-muted">
          {count(attempts.length, 'agent')} from <span className="font-mono">{task.baseCommit.slice(0, 7)}</span> ·{' '}
          {moment(task.createdAt)}
        </p>
        {panes.length > 1 && (
          <Button icon={Columns2} onClick={() => showPanes(panes, panes[0]!)}>
            Terminals side by side
          </Button>
        )}
      </header>
      <div className="flex flex-col gap-4 overflow-y-auto p-5 *:first:shrink-0">
        <Labelled label="Prompt">
          <FoldedText>
            <PlainText text={task.prompt} />
          </FoldedText>
        </Labelled>
        {/* It scrolls both ways, so that its sideways scrollbar is never below the window. */}
        <div tabIndex={-1} className="min-h-60 overflow-auto rounded-[10px] border outline-none" {...VIEW_FOCUS}>
          <table
            aria-label="Comparison"
            className="w-full table-fixed"
            style={{ minWidth: 80 + attempts.length * 230 }}
          >
            <thead>
              <tr className="bg-panel align-top">
                <td className="sticky left-0 w-20 bg-panel" />
                {attempts.map((attempt) => (
                  <th key={attempt.sessionId} scope="col" className="border-l p-3 text-left font-normal">
                    <Heading {...attempt} open={open} ahead={ahead} />
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {row('State', (attempt) => (
                <State {...attempt} />
              ))}
              {Object.entries(ROWS).map(([name, Cell]) =>
                row(name, ({ session, ...attempt }) => session && <Cell {...attempt} session={session} />),
              )}
              {canRun &&
                row('App', ({ session }) => session && isOpen(session) && <AttemptPreview session={session} />)}
            </tbody>
            <FileRows attempts={attempts} />
          </table>
        </div>
      </div>
    </>
  );
}

import { Plus, SlidersHorizontal, Split, SquareTerminal } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { Agent, Project, Session } from '../../shared/workspace';
import { agentName, useWorkspace } from '../engine/workspace';
import { launchAgent, newSessionDialog } from '../features/launch';
import { removeProjectCommand } from '../features/projects';
import { NEW_TASK, newTaskDialog } from '../features/tasks';
import { IconButton } from '../ui/Button';
import { Loading } from '../ui/Loading';
import { Tooltip } from '../ui/Tooltip';
import { ProjectUsage } from './ProjectUsage';
import { SessionRow } from './SessionRow';

interface Props {
  project: Project;
  sessions: Session[];
  shown: Session | undefined;
  current: boolean;
}

export function ProjectSection({ project, sessions, shown, current }: Props) {
  const workspace = useWorkspace();
  const { agents } = workspace;
  const shell = agents?.find((agent) => agent.detection === 'manual');
  const remove = removeProjectCommand(project);
  const header = useRef<HTMLElement>(null);
  const hasNoRow = current && sessions.length === 0;
  useEffect(() => {
    if (hasNoRow) header.current!.scrollIntoView({ block: 'nearest' });
  }, [hasNoRow]);
  // Cutting a label with parent folders could hide the very part that tells it apart.
  const fit = project.label === project.name ? 'max-w-1/2 shrink-0 truncate' : 'wrap-anywhere';
  return (
    <section aria-label={project.label}>
      <header ref={header} className="flex min-h-7 items-center pr-1 pl-2">
        <h2 title={project.root} className={`font-semibold ${fit}`}>
          {project.label}
        </h2>
        <span className="mx-2 flex-1 truncate text-sm text-muted">{project.branch ?? 'no branch'}</span>
        {sessions.length === 0 && <IconButton icon={remove.icon} label={remove.title} data-once onClick={remove.run} />}
        {shell && (
          <IconButton
            icon={SquareTerminal}
            label="New shell session"
            data-once
            onClick={() => launchAgent(project, shell)}
          />
        )}
        <IconButton icon={Split} label={NEW_TASK} onClick={() => newTaskDialog.open({ project })} />
        <IconButton
          icon={SlidersHorizontal}
          label="New session with options"
          onClick={() => newSessionDialog.open({ project })}
        />
      </header>
      <div className="mt-1 mb-2 flex min-h-6 flex-wrap gap-0.75 lg:gap-1 lg:px-1">
        {agents?.map((agent) => agent !== shell && <AgentButton key={agent.id} project={project} agent={agent} />) ?? (
          <Loading>Looking for agents…</Loading>
        )}
      </div>
      <ul className="flex flex-col gap-0.5">
        {sessions.map((session) => (
          <SessionRow
            key={session.id}
            session={session}
            agent={agentName(session, workspace)}
            current={session === shown}
          />
        ))}
      </ul>
      <ProjectUsage projectId={project.id} />
    </section>
  );
}

function AgentButton({ project, agent }: { project: Project; agent: Agent }) {
  return (
    <Tooltip content={agent.path ? `Start ${agent.name} in a new worktree` : `${agent.name} is not installed`}>
      <button
        type="button"
        className={`flex h-6 grow items-center justify-center gap-px rounded-md border px-0.75 text-xs font-medium hover:border-edge hover:bg-active ${agent.path ? 'bg-raised' : 'border-dashed border-edge text-muted'}`}
        data-once
        onClick={() => launchAgent(project, agent)}
      >
        <Plus className="size-2.5 text-muted max-lg:hidden" />
        {agent.shortName}
      </button>
    </Tooltip>
  );
}

import { Archive, Brain, FolderOpen, Search, Settings, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { openSessions, useWorkspace } from '../engine/workspace';
import { NeedsYou } from '../features/attention';
import { openRepository } from '../features/projects';
import { settingsDialog } from '../features/settings';
import { KEYS } from '../lib/keys';
import { showClosedSessions, showMemory, useCurrentProject, useNavigation, useShownSession } from '../state/navigation';
import { Shortcut } from '../ui/Shortcut';
import { paletteDialog } from './dialogs';
import { ProjectSection } from './ProjectSection';

export function Sidebar() {
  const workspace = useWorkspace();
  const page = useNavigation((navigation) => navigation.page);
  const shown = useShownSession(workspace);
  const current = useCurrentProject(workspace);
  const open = openSessions(workspace);
  return (
    <div data-sidebar className="flex w-60 shrink-0 flex-col border-r bg-panel lg:w-72">
      <nav aria-label="Projects and sessions" className="contents">
        <button
          type="button"
          className="m-2 flex h-8 shrink-0 items-center gap-2 rounded-md border bg-raised px-2 text-muted hover:border-edge"
          onClick={() => paletteDialog.open({})}
        >
          <Search />
          <span className="flex-1 truncate text-left">
            Search<span className="max-lg:hidden"> or run…</span>
          </span>
          <Shortcut of={KEYS.palette} />
        </button>
        <div className="flex flex-1 flex-col gap-4 overflow-y-auto px-2 py-1">
          {workspace.projects.map((project) => (
            <ProjectSection
              key={project.id}
              project={project}
              sessions={open.filter((session) => session.projectId === project.id)}
              shown={shown}
              current={project === current}
            />
          ))}
        </div>
        {/* "Needs you" comes and goes above these, so that it moves nothing under the pointer. */}
        <div className="order-last flex flex-col p-2 short:flex-row short:py-1">
          <Link icon={FolderOpen} label="Open a repository" onClick={openRepository} />
          <Link
            icon={Archive}
            label="Closed sessions"
            aria-current={page === 'closed-sessions' || shown?.state === 'closed'}
            onClick={showClosedSessions}
          >
            {workspace.sessions.length - open.length || ''}
          </Link>
          {current && (
            <Link icon={Brain} label="Memory" aria-current={page === 'memory'} onClick={() => showMemory(current.id)} />
          )}
          <Link icon={Settings} label="Settings" onClick={() => settingsDialog.open({})} />
        </div>
      </nav>
      <NeedsYou shown={shown} />
    </div>
  );
}

function Link({
  icon: Icon,
  label,
  children,
  ...props
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }) {
  return (
    <button
      type="button"
      title={label}
      className="flex h-8 items-center gap-2 rounded-md px-2 text-muted short:flex-1 short:justify-center hover:bg-raised hover:text-text aria-[current=true]:bg-raised aria-[current=true]:text-text"
      {...props}
    >
      <Icon />
      <span className="flex-1 text-left short:sr-only">{label}</span>
      {children}
    </button>
  );
}

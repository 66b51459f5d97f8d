import { GitBranch, Pin, Scale } from 'lucide-react';
import type { ComponentProps } from 'react';
import { isOpen, type Session } from '../../shared/workspace';
import { DeliveryButton } from '../features/forge';
import { ForkMark } from '../features/forks';
import { showLanding } from '../features/landing';
import { RunControls } from '../features/run';
import { showTask, showTerminal, showView, type View } from '../state/navigation';
import { Button, IconButton } from '../ui/Button';
import { CommandMenu } from '../ui/CommandMenu';
import { UsageFigure } from '../ui/UsageFigure';
import { sessionMenu } from './commands';
import { FEATURES } from './features';

export function SessionHeader({ session, view }: { session: Session; view: View }) {
  return (
    <header className="flex h-11.5 shrink-0 items-center gap-2.5 border-b pr-2.5 pl-3.5">
      <h1 dir="auto" className="truncate font-semibold">
        {session.name}
      </h1>
      {session.pinned && <Pin role="img" aria-label="Pinned" className="text-muted" />}
      <div
        title={session.cwd}
        className="flex min-w-3 flex-1 items-center gap-1.5 overflow-hidden text-sm text-muted lg:min-w-28"
      >
        <GitBranch className="size-3" />
        <span className="truncate font-mono">{session.branch ?? 'detached HEAD'}</span>
        {session.startIn && <span className="truncate rounded border px-1.5 font-mono text-xs">{session.startIn}</span>}
        {!session.ownWorktree && <span className="truncate rounded border px-1.5 text-xs">in the checkout</span>}
      </div>
      <ForkMark session={session} />
      <DeliveryButton session={session} />
      <UsageFigure usage={session.usage} of="This session" className="shrink-0 text-sm text-muted max-lg:hidden" />
      {session.taskId && (
        <IconButton
          icon={Scale}
          label="Compare with the other agents"
          onClick={() => showTask(session.taskId!, session.projectId)}
        />
      )}
      <RunControls session={session} />
      {isOpen(session) && (
        <div role="group" aria-label="View" className="flex gap-0.5">
          <ViewButton aria-pressed={view === 'terminal'} onClick={() => showTerminal(session.id)}>
            Terminal
          </ViewButton>
          {FEATURES.map(
            ({ tab }) =>
              tab && (
                <ViewButton
                  key={tab.view}
                  aria-pressed={view === tab.view}
                  onClick={() => showView(session.id, tab.view)}
                >
                  {tab.label}
                  {tab.Badge && <tab.Badge session={session} />}
                </ViewButton>
              ),
          )}
        </div>
      )}
      <Button onClick={() => showLanding(session)}>Land…</Button>
      <CommandMenu label="Session actions" commands={sessionMenu(session)} />
    </header>
  );
}

function ViewButton(props: ComponentProps<'button'>) {
  return (
    <button
      type="button"
      className="flex h-7 items-center gap-1.5 rounded-md px-2.5 font-medium text-muted hover:text-text aria-pressed:bg-raised aria-pressed:text-text"
      {...props}
    />
  );
}

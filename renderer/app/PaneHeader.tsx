import { FileDiff, FolderTree, GitMerge, Keyboard, Minus, ShieldCheck } from 'lucide-react';
import type { Session } from '../../shared/workspace';
import { agentName, useWorkspace } from '../engine/workspace';
import { showLanding } from '../features/landing';
import { shortcutLabel } from '../lib/keys';
import { removePane, showFiles, showReview, showVerify } from '../state/navigation';
import { IconButton } from '../ui/Button';
import { CommandMenu } from '../ui/CommandMenu';
import { sessionMenu } from './commands';

/** Stands for the session's header where there is no room for that, and has its buttons in the menu. */
export function PaneHeader({ session, pane, active }: { session: Session; pane: number; active: boolean }) {
  const workspace = useWorkspace();
  const commands = [
    { title: 'Review turns', icon: FileDiff, run: () => showReview(session.id) },
    { title: 'Verify', icon: ShieldCheck, run: () => showVerify(session.id) },
    { title: 'Files', icon: FolderTree, run: () => showFiles(session.id) },
    { title: 'Land…', icon: GitMerge, run: () => showLanding(session) },
    ...sessionMenu(session),
  ];
  return (
    <header className={`flex h-9 shrink-0 items-center gap-2 border-b pr-1.5 pl-3 ${active ? 'bg-accent/10' : ''}`}>
      <kbd
        title={shortcutLabel(String(pane))}
        className={`grid size-4.5 shrink-0 place-items-center rounded font-sans text-xs font-semibold ${active ? 'bg-accent text-on-accent' : 'bg-raised text-muted'}`}
      >
        {pane}
      </kbd>
      <h1 dir="auto" title={session.name} className={`truncate font-semibold ${active ? '' : 'text-muted'}`}>
        {session.name}
      </h1>
      <span className="min-w-0 flex-1 truncate text-sm text-muted">{agentName(session, workspace)}</span>
      {session.need && <span className="shrink-0 text-sm text-attention">needs you</span>}
      {active && <Keyboard role="img" aria-label="Has the keyboard" className="text-accent" />}
      <CommandMenu label="Session actions" commands={commands} />
      <IconButton icon={Minus} label="Remove this pane" onClick={() => removePane(session.id)} />
    </header>
  );
}

import { PanelBottomClose, Play, X } from 'lucide-react';
import { useEffect, useEffectEvent } from 'react';
import type { Session } from '../../../shared/workspace';
import { KEYS } from '../../lib/keys';
import { Button, IconButton } from '../../ui/Button';
import { focusView, isTextField } from '../../ui/focus';
import { Shortcut } from '../../ui/Shortcut';
import { closeShell, hideShell, openShell, useShellVisibility } from './side-shell';
import { TerminalView } from './TerminalView';

interface Props {
  session: Session;
  /** Whether its session has the keyboard. */
  active: boolean;
  visible: boolean;
}

/** The agent's terminal, and the shell: beside it where there is room, else below. */
export function Terminals({ session, active, visible }: Props) {
  const visibility = useShellVisibility(session);
  const shown = visibility !== 'hidden';
  const inShell = visibility === 'focused';
  const launches = session.shell?.launches;
  // The shell appears only once the engine has started it.
  const focusShell = useEffectEvent(() => active && visible && inShell && focusView());
  useEffect(() => void focusShell(), [launches]);
  // This code can arrive after the view has handed out the keyboard.
  const focusLate = useEffectEvent(() => active && visible && !isTextField(document.activeElement) && focusView());
  useEffect(() => void focusLate(), []);

  return (
    <div className="@container min-h-0 flex-1">
      <div className="flex h-full flex-col @5xl:flex-row">
        <TerminalView session={session} shell={false} hasKeyboard={active && !inShell} visible={visible} />
        {shown && (
          <div className="flex min-h-0 min-w-0 basis-2/5 flex-col border-t @5xl:border-t-0 @5xl:border-l">
            <ShellBar session={session} hasKeyboard={active && inShell} />
            <TerminalView session={session} shell hasKeyboard={active && inShell} visible={visible} />
          </div>
        )}
      </div>
    </div>
  );
}

function ShellBar({ session, hasKeyboard }: { session: Session; hasKeyboard: boolean }) {
  const running = session.shell?.running;
  return (
    <div
      className={`flex h-7 shrink-0 items-center gap-2 pr-1.5 pl-4 text-sm ${hasKeyboard ? 'bg-accent/10' : 'bg-panel'}`}
    >
      <h2 className={`truncate font-medium ${hasKeyboard ? 'text-accent' : 'text-muted'}`}>
        {running ? 'Shell' : 'The shell has exited'}
      </h2>
      {running ? (
        <Shortcut of={KEYS.shell} />
      ) : (
        <Button variant="quiet" icon={Play} className="h-6!" onClick={() => openShell(session)}>
          Restart
        </Button>
      )}
      <IconButton
        icon={PanelBottomClose}
        label="Hide the shell"
        className="ml-auto"
        onClick={() => hideShell(session)}
      />
      <IconButton icon={X} label="End the shell" onClick={() => closeShell(session)} />
    </div>
  );
}

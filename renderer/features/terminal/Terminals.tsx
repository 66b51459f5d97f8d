import { useEffect, useEffectEvent } from 'react';
import type { Session } from '../../../shared/workspace';
import { focusView, isTextField } from '../../ui/focus';
import { useSideTerminal, useSideVisibility } from './side-terminals';
import { SideTabs } from './SideTabs';
import { TerminalView } from './TerminalView';

interface Props {
  session: Session;
  /** Whether its session has the keyboard. */
  active: boolean;
  visible: boolean;
}

/** The agent's terminal, and the shells: beside it where there is room, else below. */
export function Terminals({ session, active, visible }: Props) {
  const visibility = useSideVisibility(session);
  const side = useSideTerminal(session);
  const inShell = visibility === 'focused';
  const launches = side?.launches;
  // The shell appears only once the engine has started it.
  const focusShell = useEffectEvent(() => active && visible && inShell && focusView());
  useEffect(() => void focusShell(), [launches]);
  // This code can arrive after the view has handed out the keyboard.
  const focusLate = useEffectEvent(() => active && visible && !isTextField(document.activeElement) && focusView());
  useEffect(() => void focusLate(), []);

  return (
    <div className="@container min-h-0 flex-1">
      <div className="flex h-full flex-col @5xl:flex-row">
        <TerminalView session={session} tab={null} hasKeyboard={active && !inShell} visible={visible} />
        {side && visibility !== 'hidden' && (
          <div className="flex min-h-0 min-w-0 basis-2/5 flex-col border-t @5xl:border-t-0 @5xl:border-l">
            <SideTabs session={session} shown={side} hasKeyboard={active && inShell} />
            <TerminalView
              key={side.tab}
              session={session}
              tab={side.tab}
              hasKeyboard={active && inShell}
              visible={visible}
            />
          </div>
        )}
      </div>
    </div>
  );
}

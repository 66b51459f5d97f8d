import type { ReactNode } from 'react';
import type { Session } from '../../shared/workspace';
import { enterPane, showTerminal, useView } from '../state/navigation';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { focusView } from '../ui/focus';
import { SessionView } from './SessionView';

/** The grid for each number of panes. Two are stacked where columns would be too narrow for an agent. */
const GRIDS = [
  "[grid-template-areas:'a']",
  "[grid-template-areas:'a''b'] @4xl:[grid-template-areas:'a_b']",
  "[grid-template-areas:'a_b''a_c'] @[100rem]:[grid-template-areas:'a_b_c']",
  "[grid-template-areas:'a_b''c_d']",
];

/** One to four sessions. Any view but the terminal needs the whole room, and covers the other panes. */
export function Panes({ sessions, shown }: { sessions: Session[]; shown: Session }) {
  const split = sessions.length > 1;
  const zoomed = useView(shown) !== 'terminal' && split;
  return (
    <div className="@container min-h-0 flex-1">
      <div className={`relative grid h-full auto-cols-fr auto-rows-fr gap-px bg-edge ${GRIDS[sessions.length - 1]}`}>
        {sessions.map((session, index) => {
          const active = session.id === shown.id;
          return (
            <Pane key={session.id} {...{ session, index, active, split, zoomed }}>
              <ErrorBoundary>
                <SessionView session={session} active={active} pane={split && !(zoomed && active) ? index + 1 : null} />
              </ErrorBoundary>
            </Pane>
          );
        })}
      </div>
    </div>
  );
}

interface PaneProps {
  session: Session;
  index: number;
  active: boolean;
  split: boolean;
  zoomed: boolean;
  children: ReactNode;
}

function Pane({ session: { id, name }, index, active, split, zoomed, children }: PaneProps) {
  const covering = zoomed && active;
  const covered = zoomed && !active;
  return (
    <div
      {...(split && { role: 'group', 'aria-label': `Pane ${index + 1}: ${name}`, 'aria-current': active })}
      data-keep-size={covering || undefined}
      inert={covered}
      style={covering ? undefined : { gridArea: 'abcd'[index] }}
      className={`flex min-h-0 min-w-0 flex-col overflow-clip bg-background ${covering ? 'absolute inset-0' : 'relative'} ${covered ? 'invisible' : ''}`}
      onPointerDownCapture={() => active || showTerminal(id)}
      onFocus={() => active || enterPane(id)}
      // A click on something that takes no keys must not leave the marked pane without them.
      onClick={() => split && document.activeElement === document.body && !getSelection()?.toString() && focusView()}
    >
      {children}
      {split && active && !zoomed && <div className="pointer-events-none absolute inset-0 z-10 border border-accent" />}
    </div>
  );
}

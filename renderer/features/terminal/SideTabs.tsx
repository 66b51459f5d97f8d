import { PanelBottomClose, Play, Plus, X } from 'lucide-react';
import { FIRST_SHELL, SERVER_TAB, type Session, type SideTerminal } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { KEYS } from '../../lib/keys';
import { Button, IconButton } from '../../ui/Button';
import { Shortcut } from '../../ui/Shortcut';
import { reportFailure } from '../../ui/toasts';
import { endTab, openNewShell, openShell, showSideTerminal } from './side-terminals';

const labelOf = (tab: string) => (tab === SERVER_TAB ? 'Server' : tab === FIRST_SHELL ? 'Shell' : `Shell ${tab}`);

function reveal(tab: HTMLElement | null) {
  tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

interface Props {
  session: Session;
  shown: SideTerminal;
  hasKeyboard: boolean;
}

/** The bar above the shells and the development server. */
export function SideTabs({ session, shown, hasKeyboard }: Props) {
  const isServer = shown.tab === SERVER_TAB;
  const kind = isServer ? 'server' : 'shell';
  const restart = () =>
    isServer ? reportFailure(api.run.start({ sessionId: session.id })) : openShell(session, shown.tab);
  return (
    <div className={`flex h-7 shrink-0 items-center gap-1 px-1.5 text-sm ${hasKeyboard ? 'bg-accent/10' : 'bg-panel'}`}>
      <div role="group" aria-label="Terminals" className="flex min-w-0 gap-0.5 overflow-x-auto [scrollbar-width:none]">
        {session.terminals.map(({ tab }) => (
          <button
            key={tab}
            ref={tab === shown.tab ? reveal : undefined}
            type="button"
            aria-pressed={tab === shown.tab}
            className="h-5.5 shrink-0 rounded-md px-2.5 font-medium text-muted hover:text-text aria-pressed:bg-active aria-pressed:text-text"
            onClick={() => showSideTerminal(session, 'focused', tab)}
          >
            {labelOf(tab)}
          </button>
        ))}
      </div>
      <IconButton icon={Plus} label="Open another shell" onClick={() => openNewShell(session)} />
      {shown.running ? (
        !isServer && session.terminals.length < 3 && <Shortcut of={KEYS.shell} />
      ) : (
        <>
          <span className="truncate text-muted">
            The {kind} has exited{isServer && shown.exitCode ? ` with code ${shown.exitCode}` : ''}
          </span>
          <Button variant="quiet" icon={Play} className="h-6!" onClick={restart}>
            Restart
          </Button>
        </>
      )}
      <IconButton
        icon={PanelBottomClose}
        label={`Hide the ${kind}`}
        className="ml-auto"
        onClick={() => showSideTerminal(session, 'hidden')}
      />
      <IconButton icon={X} label={`End the ${kind}`} onClick={() => endTab(session, shown.tab)} />
    </div>
  );
}

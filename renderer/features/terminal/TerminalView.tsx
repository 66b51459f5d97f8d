import '@xterm/xterm/css/xterm.css';
import type { Terminal } from '@xterm/xterm';
import { TextSearch } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { SERVER_TAB, type Session } from '../../../shared/workspace';
import { useConnected } from '../../engine/connection';
import { usePreferences } from '../../engine/preferences';
import { KEYS } from '../../lib/keys';
import { useTheme } from '../../state/theme';
import { useViewCommands } from '../../state/view-commands';
import { Loading } from '../../ui/Loading';
import { colorsFor, fontOptions } from './appearance';
import { attach } from './attach';
import { EarlyPrompt, useHandOver } from './EarlyPrompt';
import { linkFiles } from './file-links';
import { pasteFiles } from './paste-files';
import { holdScroll } from './scroll';
import { SearchBar } from './SearchBar';
import { terminalFocused } from './side-terminals';
import { takeTypedAhead } from './type-ahead';
import { drawWithWebgl } from './webgl';
import { openTerminal } from './xterm';

interface Props {
  session: Session;
  /** A terminal beside the agent, or null for the agent's. */
  tab: string | null;
  hasKeyboard: boolean;
  /** False while another view covers it. */
  visible: boolean;
}

export function TerminalView({ session, tab, hasKeyboard, visible }: Props) {
  const { id, state } = session;
  const launches = tab ? session.terminals.find((one) => one.tab === tab)?.launches : session.launches;
  const host = useRef<HTMLDivElement>(null);
  const terminal = useRef<Terminal>(null);
  const beforeReset = useRef<() => void>(undefined);
  const [search, setSearch] = useState<{ terminal: Terminal } | null>(null);
  const connected = useConnected();
  const theme = useTheme();
  const { family, size } = usePreferences(({ terminalFont }) => terminalFont);
  const renderer = usePreferences(({ terminalRenderer }) => terminalRenderer);

  useLayoutEffect(() => {
    const created = openTerminal(host.current!);
    terminal.current = created;
    linkFiles(created, id);
    pasteFiles(created, id);
    const scroll = holdScroll(created, `${id} ${tab}`);
    beforeReset.current = scroll.remember;
    return () => {
      scroll.leave();
      created.dispose();
    };
  }, [id, tab]);

  // Before it is attached: the renderers' cells differ in width, and the program should hear of one size.
  useLayoutEffect(() => {
    terminal.current!.options = fontOptions({ family, size });
    return visible ? drawWithWebgl(terminal.current!, renderer) : undefined;
  }, [visible, renderer, family, size]);

  useEffect(() => {
    if (!connected) return;
    const detach = attach(terminal.current!, id, { tab, beforeReset: beforeReset.current });
    const typed = tab && launches ? takeTypedAhead(id, tab) : '';
    if (typed) terminal.current!.input(typed);
    return detach;
  }, [id, tab, launches, connected]);
  useHandOver(session, connected && !tab ? (text) => terminal.current!.input(text) : null);

  useEffect(() => {
    terminal.current!.options = colorsFor(theme);
  }, [theme]);

  const find = () => setSearch({ terminal: terminal.current! });
  useViewCommands(
    hasKeyboard && visible ? [{ title: 'Find in the terminal…', icon: TextSearch, key: KEYS.findText, run: find }] : [],
  );

  return (
    <section
      aria-label={tab === SERVER_TAB ? 'Server' : tab ? 'Shell' : 'Terminal'}
      data-has-keyboard={hasKeyboard || undefined}
      className={`relative isolate min-h-0 min-w-0 flex-1 overflow-hidden pb-1.5 pl-4 ${tab ? 'pt-1.5' : 'pt-3'}`}
      onFocus={() => terminalFocused(session, !!tab)}
    >
      <div ref={host} className="h-full" />
      {search && <SearchBar request={search} onClose={() => setSearch(null)} />}
      {state === 'starting' && launches === 0 && (
        <div className="absolute inset-0 z-10">
          <Loading fill>Preparing the session…</Loading>
        </div>
      )}
      {!tab && (
        <EarlyPrompt
          session={session}
          hasKeyboard={hasKeyboard && visible}
          focusTerminal={() => terminal.current!.focus()}
        />
      )}
    </section>
  );
}

import '@xterm/xterm/css/xterm.css';
import type { Terminal } from '@xterm/xterm';
import { useEffect, useLayoutEffect, useRef } from 'react';
import type { Session } from '../../shared/workspace';
import { useConnected } from '../engine/connection';
import { useTheme } from '../shell/theme';
import { Loading } from '../ui/Loading';
import { colorsFor } from './appearance';
import { attach } from './attach';
import { createTerminal } from './xterm';

export function TerminalView({ session: { id, launches, state } }: { session: Session }) {
  const host = useRef<HTMLDivElement>(null);
  const terminal = useRef<Terminal>(null);
  const connected = useConnected();
  const theme = useTheme();

  useLayoutEffect(() => {
    const created = createTerminal();
    created.open(host.current!);
    terminal.current = created;
    return () => created.dispose();
  }, []);

  useEffect(() => {
    if (connected) return attach(terminal.current!, id);
  }, [id, launches, connected]);

  useEffect(() => {
    terminal.current!.options = colorsFor(theme);
  }, [theme]);

  return (
    <section aria-label="Terminal" className="relative isolate min-h-0 flex-1 overflow-hidden pt-3 pb-1.5 pl-4">
      <div ref={host} className="h-full" />
      {state === 'starting' && launches === 0 && (
        <div className="absolute inset-0 z-10">
          <Loading fill>Preparing the session…</Loading>
        </div>
      )}
    </section>
  );
}

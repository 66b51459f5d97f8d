import { CircleDot, CircleStop } from 'lucide-react';
import type { Session } from '../../../shared/workspace';
import { useTimeline } from '../../engine/timeline';
import { KEYS } from '../../lib/keys';
import { Button } from '../../ui/Button';
import { Elapsed } from '../../ui/Elapsed';
import { focusView } from '../../ui/focus';
import { Shortcut } from '../../ui/Shortcut';
import { endTurn, startTurn, useTurnNames } from './manual-turns';

/** A shell gives no sign of where a turn begins and ends, so the user does. */
export function ManualTurnControls({ session }: { session: Session }) {
  const last = useTimeline(session.id).turns.at(-1);
  const running = last?.outcome === 'running' ? last : undefined;
  const label = useTurnNames((labels) => labels[session.id] ?? '');
  return (
    <form
      data-above-turn-bar
      className="@container flex h-11 shrink-0 items-center gap-2 border-t bg-panel px-3.5"
      onSubmit={(event) => {
        event.preventDefault();
        if (running) endTurn(session);
        else startTurn(session);
        focusView();
      }}
    >
      {running ? (
        <p className="flex min-w-0 flex-1 items-center gap-2">
          <span className="size-2 shrink-0 animate-pulse rounded-full bg-accent" />
          <span className="shrink-0">Recording turn {running.n}</span>
          <bdi className="truncate text-muted">{running.prompt}</bdi>
          <span className="shrink-0 text-muted">
            <Elapsed since={running.startedAt} />
          </span>
        </p>
      ) : (
        <input
          dir="auto"
          aria-label="Name of the next turn"
          placeholder="Name the next turn (optional)"
          className="field h-7 border-line"
          value={label}
          onChange={(event) => useTurnNames.setState({ [session.id]: event.target.value })}
        />
      )}
      <Button type="submit" icon={running ? CircleStop : CircleDot}>
        {running ? 'End turn' : 'Start turn'}
        <Shortcut of={KEYS.markTurn} className="max-lg:hidden @max-xl:hidden" />
      </Button>
    </form>
  );
}

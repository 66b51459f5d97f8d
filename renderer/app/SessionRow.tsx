import { memo } from 'react';
import type { Session } from '../../shared/workspace';
import { VERDICT_STYLES } from '../features/checks';
import { DeliveryMark } from '../features/forge';
import { ConflictMark } from '../features/overlaps';
import { PortLinks } from '../features/run';
import { renameDialog, statusOf } from '../features/sessions';
import { showTerminal } from '../state/navigation';
import { CommandContextMenu } from '../ui/CommandMenu';
import { DiffStat } from '../ui/DiffStat';
import { Elapsed } from '../ui/Elapsed';
import { sessionMenu } from './commands';

interface Props {
  session: Session;
  agent: string;
  current: boolean;
}

export const SessionRow = memo(Row);

function reveal(row: HTMLElement | null) {
  row?.scrollIntoView({ block: 'nearest' });
}

function Row({ session, agent, current }: Props) {
  const { dot, ink, text } = statusOf(session);
  const checks = VERDICT_STYLES[session.verdict];
  const unread = session.need?.seen === false;
  return (
    <CommandContextMenu commands={() => sessionMenu(session)}>
      <li>
        <button
          type="button"
          aria-current={current}
          ref={current ? reveal : undefined}
          className="relative grid w-full grid-cols-[auto_1fr_auto] items-center gap-x-2 rounded-md px-2 py-1.5 short:py-0.5 text-left hover:bg-raised/60 aria-[current=true]:bg-raised"
          onClick={() => showTerminal(session.id)}
          onDoubleClick={() => renameDialog.open({ session })}
        >
          <span className={`size-2 rounded-full ${dot}`} />
          <span dir="auto" title={session.name} className={`truncate ${unread ? 'font-semibold' : ''}`}>
            {session.name}
          </span>
          {session.added + session.removed > 0 && <DiffStat added={session.added} removed={session.removed} />}
          <span className="col-span-2 col-start-2 flex min-w-0 items-center gap-1 text-sm whitespace-nowrap text-muted">
            <span className="truncate">{agent}</span> ·{' '}
            <span className={`grow ${ink}`}>
              {text}{' '}
              {session.state === 'working' && session.workingSince !== null && <Elapsed since={session.workingSince} />}
            </span>
            <ConflictMark sessionId={session.id} />
            {checks && (
              <span title={checks.text} className="flex items-center gap-0.5">
                <checks.icon className={`size-3 ${checks.ink}`} />
                <span className="sr-only">{checks.text}</span>
                <span aria-hidden className="max-lg:hidden">
                  {checks.word}
                </span>
              </span>
            )}
          </span>
          <DeliveryMark session={session} className="col-span-2 col-start-2" />
        </button>
        <PortLinks session={session} most={3} className="px-6 py-0.5" />
      </li>
    </CommandContextMenu>
  );
}

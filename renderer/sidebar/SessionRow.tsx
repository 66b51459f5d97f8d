import { MAX_GATE_BLOCKS, type Verdict } from '../../shared/checks';
import type { Session } from '../../shared/workspace';
import { CommandContextMenu } from '../commands/CommandMenu';
import { sessionCommands } from '../commands/session-commands';
import { agentName, needsUser, useWorkspace } from '../engine/workspace';
import { openDialog } from '../shell/dialog-state';
import { showTerminal } from '../shell/navigation';
import { DiffStat } from '../ui/DiffStat';
import { Elapsed } from '../ui/Elapsed';

export function SessionRow({ session, current }: { session: Session; current: boolean }) {
  const workspace = useWorkspace();
  const { dot, ink, text } = statusOf(session);
  return (
    <CommandContextMenu commands={sessionCommands(session)}>
      <li>
        <button
          type="button"
          aria-current={current}
          className="grid w-full grid-cols-[auto_1fr_auto] items-center gap-x-2 rounded-md px-2 py-1.5 text-left hover:bg-raised/60 aria-[current=true]:bg-raised"
          onClick={() => showTerminal(session.id)}
          onDoubleClick={() => openDialog({ kind: 'rename', session })}
        >
          <span className={`size-2 rounded-full ${dot}`} />
          <span dir="auto" title={session.name} className="truncate">
            {session.name}
          </span>
          {session.added + session.removed > 0 && <DiffStat added={session.added} removed={session.removed} />}
          <span className="col-span-2 col-start-2 truncate text-sm text-muted">
            {agentName(session, workspace)} · <span className={ink}>{text}</span>{' '}
            {session.state === 'working' && session.workingSince !== null && <Elapsed since={session.workingSince} />}
            {session.state === 'working' &&
              session.gate.blocks > 0 &&
              ` · block ${session.gate.blocks} of ${MAX_GATE_BLOCKS}`}
          </span>
        </button>
      </li>
    </CommandContextMenu>
  );
}

const LOOKS = {
  quiet: { dot: 'bg-muted', ink: '' },
  busy: { dot: 'animate-pulse bg-accent', ink: '' },
  waiting: { dot: 'bg-attention', ink: 'text-attention' },
  faulty: { dot: 'bg-removed', ink: 'text-removed' },
  sound: { dot: 'bg-added', ink: '' },
  ended: { dot: 'border border-muted', ink: '' },
};

const VERDICTS: Partial<Record<Verdict, { dot: string; ink: string; text: string }>> = {
  untrusted: { ...LOOKS.quiet, text: 'checks cannot run' },
  running: { ...LOOKS.busy, text: 'checking' },
  passed: { ...LOOKS.sound, text: 'checks pass' },
  failed: { ...LOOKS.faulty, text: 'checks fail' },
  stale: { ...LOOKS.quiet, text: 'checks are stale' },
};

function statusOf(session: Session) {
  const { state, blockedOn, exitCode } = session;
  if (session.folderGone) return { ...LOOKS.faulty, text: 'folder is gone' };
  if (state === 'blocked')
    return { ...LOOKS.waiting, text: blockedOn === 'question' ? 'has a question' : 'wants permission' };
  if (session.setup?.status === 'running') return { ...LOOKS.ended, text: 'setting up' };
  if (state === 'exited' && session.setup?.status === 'failed') return { ...LOOKS.faulty, text: 'set-up failed' };
  if (session.suspended) return { ...LOOKS.ended, text: 'about to resume' };
  if (state === 'exited')
    return exitCode ? { ...LOOKS.faulty, text: `exited with ${exitCode}` } : { ...LOOKS.ended, text: state };
  if (state === 'working' || state === 'starting') return { ...LOOKS.busy, text: state };
  if (session.gate.stopped) return { ...LOOKS.waiting, text: 'the gate stopped' };
  if (needsUser(session)) return { ...LOOKS.waiting, text: 'a prompt is held' };
  if (session.problem) return { ...LOOKS.faulty, text: 'has a problem' };
  return VERDICTS[session.verdict] ?? { ...LOOKS.quiet, text: state };
}

import {
  CircleDot,
  CircleStop,
  Copy,
  FileDiff,
  GitMergeConflict,
  History,
  ListPlus,
  Pencil,
  Pin,
  PinOff,
  Play,
  Redo2,
  ScrollText,
  Search,
  SquareTerminal,
  Undo2,
  Wrench,
  X,
} from 'lucide-react';
import { isLive, isOpen, type Session, type Workspace } from '../../shared/workspace';
import type { Timeline } from '../engine/timeline';
import { agentOf } from '../engine/workspace';
import { openFolderCommand } from '../features/files/commands';
import { besideCommand } from '../features/panes/commands';
import { canRestore, previewRestore } from '../features/restore/requests';
import { restoresFor } from '../features/restore/turn-restores';
import { copyFolderPath, endTurn, resumeSession, runSetup, startTurn, togglePin } from '../features/sessions/actions';
import { compareCommand } from '../features/tasks/commands';
import { shellCommands } from '../features/terminal/side-shell';
import { KEYS } from '../lib/keys';
import { showReview, showTerminal, type Selection } from '../state/navigation';
import { available, type Command } from '../ui/command';
import { openDialog } from '../ui/dialog-state';

/** What can be done to a session as a whole; also its menu. */
export const sessionCommands = (session: Session): Command[] =>
  available([
    !isLive(session) && {
      title: isOpen(session) ? 'Restart agent' : 'Resume session',
      icon: Play,
      run: () => resumeSession(session),
    },
    isLive(session) && {
      title: 'Queue a prompt…',
      icon: ListPlus,
      run: () => openDialog({ kind: 'queue-prompt', session }),
    },
    besideCommand(session),
    ...shellCommands(session),
    compareCommand(session),
    isOpen(session) && {
      title: 'Overlaps with other sessions',
      icon: GitMergeConflict,
      run: () => openDialog({ kind: 'overlaps', session }),
    },
    { title: 'Rename session…', icon: Pencil, run: () => openDialog({ kind: 'rename', session }) },
    !session.folderGone && openFolderCommand(session),
    !session.folderGone && { title: 'Copy folder path', icon: Copy, run: () => void copyFolderPath(session) },
    isOpen(session) &&
      session.ownWorktree &&
      !!session.setup &&
      session.setup.status !== 'running' && {
        title: 'Set up the worktree again',
        icon: Wrench,
        run: () => runSetup(session),
      },
    !session.expired &&
      session.setup?.status === 'done' && {
        title: 'Show the set-up’s output',
        icon: ScrollText,
        run: () => openDialog({ kind: 'setup-output', session }),
      },
    !session.expired && {
      title: session.pinned ? 'Unpin session' : 'Pin session',
      icon: session.pinned ? PinOff : Pin,
      run: () => togglePin(session),
    },
    isOpen(session) && { title: 'Close session…', icon: X, run: () => openDialog({ kind: 'close', session }) },
  ]);

interface Shown {
  session: Session;
  workspace: Workspace;
  timeline: Timeline;
  reviewing: boolean;
  selection: Selection | null;
}

export function turnCommands({ session, workspace, timeline, reviewing, selection }: Shown): Command[] {
  const manual = isLive(session) && agentOf(session, workspace)?.detection === 'manual';
  return available([
    reviewing
      ? isOpen(session) && {
          title: 'Back to the terminal',
          icon: SquareTerminal,
          key: KEYS.review,
          run: () => showTerminal(session.id),
        }
      : { title: 'Review turns', icon: FileDiff, key: KEYS.review, run: () => showReview(session.id) },
    timeline.turns.length > 0 && {
      title: 'Find a turn…',
      icon: Search,
      key: reviewing ? KEYS.findTurn : undefined,
      run: () => openDialog({ kind: 'find-turn' }),
    },
    manual &&
      (timeline.turns.at(-1)?.outcome === 'running'
        ? { title: 'End turn', icon: CircleStop, key: KEYS.markTurn, run: () => endTurn(session) }
        : { title: 'Start turn', icon: CircleDot, key: KEYS.markTurn, run: () => startTurn(session) }),
    ...(canRestore(session) ? restoreCommands(session, timeline, selection) : []),
  ]);
}

function restoreCommands(session: Session, timeline: Timeline, selection: Selection | null): Command[] {
  const turn = timeline.turns.findLast(({ n }) => !selection || (selection.kind === 'turn' && selection.n === n));
  const { undo, putBack, back } = turn ? restoresFor(turn) : {};
  const last = timeline.restores.at(-1);
  return available([
    undo && { title: `Undo turn ${turn?.n}…`, icon: Undo2, run: () => previewRestore(session, undo) },
    putBack && { title: `Put turn ${turn?.n} back…`, icon: Redo2, run: () => previewRestore(session, putBack) },
    back && { title: `Go back to turn ${turn?.n}…`, icon: History, run: () => previewRestore(session, back) },
    last && {
      title: 'Oops…',
      detail: last.title,
      icon: Redo2,
      run: () => previewRestore(session, { kind: 'oops', restore: last.n }),
    },
  ]);
}

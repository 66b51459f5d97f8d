import { useMemo } from 'react';
import { createPortal } from 'react-dom';
import type { Session } from '../../../shared/workspace';
import { currentWorkspace } from '../../engine/workspace';
import { useViewCommands } from '../../state/view-commands';
import { Note } from '../../ui/Note';
import { SCROLLER } from '../../ui/Windowed';
import { canRestore, previewRestore, restoresFor } from '../restore';
import { CommentBar } from './comments/CommentBar';
import { Findings } from './comments/Findings';
import { EventDetail } from './EventDetail';
import { fileCommands } from './files/commands';
import { CommentedFiles } from './files/CommentedFiles';
import { FileList, NoFiles } from './files/FileList';
import { FileTree } from './files/FileTree';
import { followScrolling } from './files/moves';
import { useChanges, type Changes } from './files/useChanges';
import { RestoreDetail } from './RestoreDetail';
import { AllChangesDetail, OutsideDetail, RangeDetail } from './SpanDetails';
import { DiffContext, type DiffScope } from './store/diff-context';
import type { Subject } from './subject';
import { TurnDetail } from './TurnDetail';

interface Props {
  session: Session;
  subject: Subject;
  /** Where the file tree goes, under the timeline. */
  treeSlot: HTMLElement | null;
}

export function DetailPane({ session, subject, treeSlot }: Props) {
  const { id: sessionId, addDirs } = session;
  const changes = useChanges(sessionId, session.expired ? null : subject.span);
  const turn = subject.kind === 'turn' ? subject.turn : null;
  // The hunks of a diff that is held back are not those of the finished turn.
  const undoable = turn && canRestore(session) && restoresFor(turn).undo && !changes.paused ? turn.n : null;
  const blamed = subject.kind === 'all';

  // Every line reads this, so it must not change with each report on the session.
  const scope = useMemo((): DiffScope => {
    if (undoable === null) return { sessionId, blamed, undo: null };
    const now = () => currentWorkspace().sessions.find(({ id }) => id === sessionId)!;
    return {
      sessionId,
      blamed,
      undo: (file, hunk) => previewRestore(now(), { kind: 'undo', turn: undoable, file, hunk }),
    };
  }, [sessionId, blamed, undoable]);
  useViewCommands(fileCommands(scope, changes.files));

  return (
    <DiffContext value={scope}>
      <div className="flex min-w-0 flex-1 flex-col">
        <div
          className="min-h-0 flex-1 overflow-y-auto [scrollbar-gutter:stable]"
          onScroll={followScrolling}
          {...SCROLLER}
        >
          <div className="flex flex-col gap-2.5 py-4 pr-2.5 pl-5">
            <Detail session={session} subject={subject} />
            {subject.kind === 'all' && changes.complete && (
              <Findings sessionId={sessionId} files={changes.files}>
                <CommentedFiles changes={changes.files} />
              </Findings>
            )}
            <Files session={session} subject={subject} changes={changes} />
          </div>
        </div>
        <CommentBar session={session} files={changes.files} paused={changes.paused} />
      </div>
      {treeSlot && createPortal(<FileTree files={changes.files} addDirs={addDirs} />, treeSlot)}
    </DiffContext>
  );
}

function Detail({ session, subject }: Omit<Props, 'treeSlot'>) {
  switch (subject.kind) {
    case 'turn':
      return <TurnDetail session={session} turn={subject.turn} />;
    case 'restore':
      return <RestoreDetail session={session} restore={subject.restore} />;
    case 'outside':
      return <OutsideDetail edit={subject.edit} />;
    case 'event':
      return <EventDetail event={subject.event} />;
    case 'range':
      return <RangeDetail session={session} turns={subject.turns} between={subject.between} />;
    case 'all':
      return <AllChangesDetail session={session} turns={subject.turns} />;
  }
}

function Files({ session, subject, changes }: Omit<Props, 'treeSlot'> & { changes: Changes }) {
  const turn = subject.kind === 'turn' ? subject.turn : null;
  if (subject.kind === 'event') return null;
  if (session.expired)
    return (
      <Note tone="info">This session’s snapshots have expired, so its changes can no longer be shown or restored.</Note>
    );
  if (turn?.outcome === 'running' && turn.files.length === 0 && !changes.paused)
    return <NoFiles>No file has changed yet.</NoFiles>;
  if (!subject.span) return <Note tone="attention">A snapshot is missing, so these changes cannot be shown.</Note>;
  if (turn?.files.length === 0 && !changes.paused)
    return (
      <NoFiles>
        {turn.otherChanges.length > 0
          ? 'This turn’s changes show in no diff.'
          : `This turn changed no ${turn.notCovered.length > 0 ? 'recorded ' : ''}files.`}
      </NoFiles>
    );
  return <FileList changes={changes} addDirs={session.addDirs} />;
}

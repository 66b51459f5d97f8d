import { useMutation } from '@tanstack/react-query';
import { Bot, FileDiff, Split, Undo2, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RestoreRequest, RestoreResult } from '../../../shared/turns';
import { turnList } from '../../../shared/words';
import { isLive, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { mutateOnce } from '../../lib/mutation';
import { showReview, showTerminal } from '../../state/navigation';
import { Button } from '../../ui/Button';
import { closeDialog } from '../../ui/dialog-state';
import { FilePath, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';

const TURN_LINKS = 6;

interface Props {
  session: Session;
  request: RestoreRequest;
  conflict: RestoreResult & { status: 'conflict' };
  onRequest: (request: RestoreRequest) => void;
  onChooseSides: () => void;
}

/** Says what a restore conflicts with, and offers the ways on. */
export function ConflictOptions({ session, request, conflict, onRequest, onChooseSides }: Props) {
  const undo = request.kind === 'undo' ? request : null;
  const later = conflict.turns.filter((n) => !undo?.also?.includes(n));
  const askAgent = useMutation({
    mutationFn: async () => {
      if (undo) await api.review.askToUndo({ sessionId: session.id, turn: undo.turn, file: undo.file });
      closeDialog();
      showTerminal(session.id);
    },
  });
  const read = (n: number) => {
    closeDialog();
    showReview(session.id, { kind: 'turn', n });
  };

  return (
    <>
      <Note tone="attention">
        This conflicts with {later.length > 0 ? turnList(later) : 'edits made outside a turn'}, so nothing was changed.
      </Note>
      <RowList label="Conflicting files" items={conflict.files}>
        {(path) => <FilePath path={path} />}
      </RowList>
      <div className="divide-y overflow-hidden rounded-lg border empty:hidden">
        {undo && later.length > 0 && (
          <OptionButton
            icon={Undo2}
            label={`Undo ${turnList(later)} too`}
            onClick={() => onRequest({ ...undo, also: [...(undo.also ?? []), ...later] })}
          >
            All of {later.length === 1 ? 'it' : 'them'}, in the same restore. You see a preview first.
          </OptionButton>
        )}
        {conflict.conflicts && (
          <OptionButton icon={Split} label="Choose sides" onClick={onChooseSides}>
            Say for each conflict which version stays.
          </OptionButton>
        )}
        {undo && !undo.hunk && session.takesPrompts && isLive(session) && (
          <OptionButton icon={Bot} label="Ask the agent" onClick={() => mutateOnce(askAgent)}>
            It gets the patch, and takes it out in a turn of its own.
          </OptionButton>
        )}
      </div>
      {askAgent.error && <Note tone="error">{askAgent.error.message}</Note>}
      <div className="-ml-2.5 flex flex-wrap empty:hidden">
        {later.slice(-TURN_LINKS).map((n) => (
          <Button key={n} variant="quiet" icon={FileDiff} onClick={() => read(n)}>
            Read turn {n}
          </Button>
        ))}
      </div>
    </>
  );
}

interface OptionProps {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  children: ReactNode;
}

function OptionButton({ icon: Icon, label, onClick, children }: OptionProps) {
  return (
    <button
      type="button"
      aria-label={label}
      className="flex w-full items-center gap-3 px-3 py-2 text-left -outline-offset-2! hover:bg-active"
      onClick={onClick}
    >
      <Icon className="text-accent" />
      <span>
        <span className="block font-medium">{label}</span>
        <span className="block text-sm text-muted">{children}</span>
      </span>
    </button>
  );
}

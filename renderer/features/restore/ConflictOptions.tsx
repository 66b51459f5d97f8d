import { useMutation } from '@tanstack/react-query';
import {
  Bot,
  FileDiff,
  Layers,
  LoaderCircle,
  MessageSquareText,
  PenLine,
  Scissors,
  Undo2,
  type LucideIcon,
} from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { reviewersAmong } from '../../../shared/reviewer';
import { count, dependentList } from '../../../shared/words';
import { isLive, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { mutateOnce } from '../../lib/mutation';
import { showReview, showTerminal } from '../../state/navigation';
import { Button } from '../../ui/Button';
import { closeDialog } from '../../ui/dialog-state';
import { FilePath, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { fits, useChosenSides, useFileEdits } from './edit/edits';
import { ProofSummary } from './Proof';
import {
  editOrPreview,
  laterLinesLost,
  type automaticWays,
  type Conflicted,
  type PlanStep,
  type Preview,
  type DialogStep,
} from './steps';
import type { Proof } from './useProofs';
import { otherWork } from './wording';

const TURN_LINKS = 6;

/** Its preview and its proof come later. */
type Way = ReturnType<typeof automaticWays>[number] & { preview?: Preview; proof?: Proof };

interface Props {
  session: Session;
  plan: PlanStep;
  force: boolean;
  conflict: Conflicted;
  ways: Way[];
  onNext: (step: DialogStep) => void;
}

/** Says what a restore conflicts with, and offers the ways out. */
export function ConflictOptions({ session, plan, force, conflict, ways, onNext }: Props) {
  const { request } = plan.choices;
  const undo = request.kind === 'undo' ? request : null;
  const isPick = request.kind === 'pick';
  const dependents = dependentList(conflict) || otherWork(request);
  const hasResolver = reviewersAmong(useWorkspace().agents ?? []).length > 0;
  const askAgent = useMutation({
    mutationFn: async () => {
      if (undo) await api.review.askToUndo({ sessionId: session.id, turn: undo.turn, file: undo.file });
      closeDialog();
      showTerminal(session.id);
    },
  });
  const edit = useMutation({ mutationFn: () => editOrPreview(session.id, plan, force) });
  const anyFits = (kept: object) => Object.keys(kept).some((key) => fits(key, conflict.conflicts));
  const hasEdits = useFileEdits(anyFits);
  const hasSides = useChosenSides(anyFits);
  const read = (n: number) => {
    closeDialog();
    showReview(session.id, { kind: 'turn', n });
  };
  const error = askAgent.error ?? edit.error;

  return (
    <>
      <Note tone="attention">This conflicts with {dependents}, so nothing was changed.</Note>
      <RowList label="Conflicting files" items={conflict.files}>
        {(path) => <FilePath path={path} />}
      </RowList>
      <div role="group" aria-label="Ways out" className="divide-y overflow-hidden rounded-lg border">
        {ways.map((way) => (
          <Option
            key={way.name}
            {...(isPick ? describeForPick(way) : describe(way, !!undo, dependents))}
            onClick={() => onNext(way.step)}
          >
            {way.proof && <ProofSummary proof={way.proof} />}
          </Option>
        ))}
        {conflict.conflicts && hasResolver && (
          <Option
            icon={Bot}
            label="Let an agent resolve it"
            detail="It reads the conflicts and the prompts, and proposes a result."
            onClick={() => onNext({ kind: 'agent', plan, conflict })}
          />
        )}
        {conflict.conflicts && (
          <Option
            icon={edit.isPending ? LoaderCircle : PenLine}
            label="Edit the result"
            detail={
              hasEdits || hasSides
                ? 'Go on with the edits that you have made.'
                : 'Pick a side for each conflict, or write the lines yourself.'
            }
            onClick={() => edit.isPending || edit.mutate(undefined, { onSuccess: onNext })}
          />
        )}
      </div>
      {error && <Note tone="error">{error.message}</Note>}
      <div className="-my-1.5 -ml-2.5 flex flex-wrap empty:hidden">
        {conflict.turns.slice(-TURN_LINKS).map((n) => (
          <Button key={n} variant="quiet" icon={FileDiff} onClick={() => read(n)}>
            Read turn {n}
          </Button>
        ))}
        {undo && !undo.hunk && session.takesPrompts && isLive(session) && (
          <Button
            variant="quiet"
            icon={MessageSquareText}
            title="The session’s agent gets the patch, and takes it out in a turn of its own. There is no preview."
            onClick={() => mutateOnce(askAgent)}
          >
            Ask the agent
          </Button>
        )}
      </div>
    </>
  );
}

/** A turn from another session is neither earlier nor later than the work that it meets. */
function describeForPick({ name, preview }: Way) {
  if (name !== 'keep')
    return {
      icon: Scissors,
      label: 'Take the turn’s lines',
      detail: 'They replace this session’s where the two conflict.',
    };
  const idle = preview?.changes.length === 0 ? ' That would change no file.' : '';
  return {
    icon: Layers,
    label: 'Keep this session’s lines',
    detail: `Brings over only what does not conflict.${idle}`,
  };
}

function describe({ name, preview }: Way, isUndo: boolean, dependents: string) {
  switch (name) {
    case 'keep': {
      const does = isUndo ? 'Takes out only what is left of the change.' : 'Restores only what does not conflict.';
      const detail = preview?.changes.length === 0 ? `${does} That would change no file.` : does;
      return { icon: Layers, label: 'Keep the later work', detail };
    }
    case 'take-out': {
      const lost = preview && laterLinesLost(preview);
      // A binary file, or a deletion, has no lines to count.
      const files = preview?.places.filter(
        (at) => at.how === 'taken-out' && at.line === 0 && !at.laterLinesLost,
      ).length;
      const losses = [lost && count(lost, 'later line'), files && `the later change to ${count(files, 'file')}`].filter(
        Boolean,
      );
      const loss = losses.length > 0 ? ` Loses ${losses.join(' and ')}.` : '';
      return {
        icon: Scissors,
        label: 'Take out what builds on it',
        detail: `Only the later changes that are in the way.${loss}`,
      };
    }
    case 'whole': {
      const size = preview ? ` Changes ${count(preview.changes.length, 'file')}.` : '';
      return { icon: Undo2, label: `Undo ${dependents} too`, detail: `All of that work, in the same restore.${size}` };
    }
  }
}

interface OptionProps {
  icon: LucideIcon;
  label: string;
  detail: string;
  onClick: () => void;
  children?: ReactNode;
}

function Option({ icon: Icon, label, detail, onClick, children }: OptionProps) {
  const id = useId();
  return (
    <button
      type="button"
      aria-label={label}
      aria-describedby={`${id}-detail ${id}-proof`}
      className="flex w-full items-center gap-3 px-3 py-2 text-left -outline-offset-2! hover:bg-active short:py-1.5"
      onClick={onClick}
    >
      <Icon className={`text-accent ${Icon === LoaderCircle ? 'animate-spin' : ''}`} />
      <span className="flex-1">
        <span className="block font-medium">{label}</span>
        <span id={`${id}-detail`} className="block text-sm text-muted">
          {detail}
        </span>
      </span>
      <span id={`${id}-proof`}>{children}</span>
    </button>
  );
}

import { MessageSquarePlus, Undo2 } from 'lucide-react';
import type { Blame } from '../../../../shared/review';
import type { FileChange } from '../../../../shared/snapshots';
import { extendPick, startPick, versionOf } from '../comments/editors';
import { useDiffContext } from '../store/diff-context';
import { authorOf, AuthorTag } from './Authors';
import { Code } from './Code';
import type { LineRow, Side, TextDiff } from '../../diffs';

const LINE_STYLES = {
  before: { surface: 'bg-removed-tint/11', ink: 'text-removed', sign: '−', change: 'removed' },
  after: { surface: 'bg-added-tint/11', ink: 'text-added', sign: '+', change: 'added' },
};

interface Props {
  change: FileChange;
  diff: TextDiff;
  row: LineRow;
  /** The sides whose numbers it shows: both in the unified layout, and one in each half of the split one. */
  sides: Side[];
  blame: Blame | null;
  /** Whether a comment, written or being written, covers a line. */
  isCommented: (side: Side, line: number) => boolean;
}

export function Line({ change, diff, row, sides, blame, isCommented }: Props) {
  const { sessionId, undo, blamed } = useDiffContext();
  const hunk = row.hunk === null ? undefined : diff.hunks[row.hunk];
  const present = sides.flatMap((side) => (row[side] === null ? [] : { side, line: row[side] }));
  const own = present.at(-1);
  const look = hunk && own && LINE_STYLES[own.side];
  const author = blame && hunk && own && authorOf(blame, hunk, own.side, own.line);
  const undoable = undo && diff.byteHunks && change.before && change.after && sides.includes('after');
  const commented = present.some(({ side, line }) => isCommented(side, line));

  return (
    <div
      data-line={own && (look?.change ?? 'unchanged')}
      className={`flex min-w-0 flex-1 not-first:border-l ${look?.surface ?? (own ? '' : 'bg-panel')}`}
      onPointerEnter={() => present.forEach(({ side, line }) => extendPick(versionOf(change, side), line + 1))}
    >
      <div className={`flex shrink-0 ${commented ? 'bg-accent/20 text-text' : 'text-muted'}`}>
        {sides.map((side) => (
          <LineNumber key={side} change={change} side={side} line={row[side]} />
        ))}
      </div>
      <span className={`w-5 shrink-0 text-center select-none ${look?.ink ?? ''}`}>{look?.sign}</span>
      {own ? (
        <Code {...versionOf(change, own.side)} diff={diff} line={own.line} hunk={hunk} />
      ) : (
        <span className="flex-1" />
      )}
      {blamed && (
        <span className="min-w-13 shrink-0 pr-2 text-right font-sans text-xs/5 whitespace-nowrap text-muted select-none">
          {author && <AuthorTag sessionId={sessionId} path={change.path} side={own.side} author={author} />}
        </span>
      )}
      {undoable && (
        <span className="w-6 shrink-0">
          {row.opensHunk && !diff.partial && (
            <button
              type="button"
              aria-label="Undo this hunk…"
              title="Undo this hunk…"
              className="grid h-5 w-6 place-items-center rounded text-muted hover:bg-active hover:text-text"
              onClick={() => undo(change.path, hunk)}
            >
              <Undo2 className="size-3" />
            </button>
          )}
        </span>
      )}
    </div>
  );
}

function LineNumber({ change, side, line }: { change: FileChange; side: Side; line: number | null }) {
  const { sessionId } = useDiffContext();
  if (line === null) return <span className="w-(--gutter)" />;
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-label={`Comment on ${side === 'before' ? 'old' : 'new'} line ${line + 1}`}
      className="group/number flex w-(--gutter) cursor-pointer items-start justify-end pr-1"
      onMouseDown={(event) => {
        if (event.button !== 0) return;
        // Keeps the drag from selecting text, and the keyboard where it is.
        event.preventDefault();
        startPick(sessionId, versionOf(change, side), line + 1, event.shiftKey);
      }}
    >
      <span className="group-hover/number:hidden">{line + 1}</span>
      <MessageSquarePlus className="pointer-events-none mt-[3px] hidden text-accent group-hover/number:block" />
    </button>
  );
}

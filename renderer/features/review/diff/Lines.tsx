import { useLayoutEffect, useMemo, useRef, type CSSProperties, type ReactNode } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { Windowed } from '../../../ui/Windowed';
import { CommentCard } from '../comments/CommentCard';
import { sideOf, usePointing, useShownComments, type LineRange } from '../comments/editors';
import { useDiffContext } from '../store/diff-context';
import { keyOf, useReading, type Cursor } from '../store/reading';
import { useReview } from '../store/review';
import { useBlame } from './Authors';
import { Gap } from './Gap';
import { Line } from './Line';
import { CONTEXT, LINE_HEIGHT, rowsOf, type LineRow, type Row, type Side, type TextDiff } from '../../diffs';

const CHUNKS = [4096, 256, 16];
const UNIFIED: Side[][] = [['before', 'after']];
const SPLIT: Side[][] = [['before'], ['after']];

const covers = ({ startLine, endLine }: LineRange, line: number, margin = 0) =>
  line + 1 >= startLine - margin && line + 1 <= endLine + margin;

/** The diff of one text file, with the comments on it. */
export function Lines({ change, diff }: { change: FileChange; diff: TextDiff }) {
  const { sessionId, blamed } = useDiffContext();
  const blame = useBlame(sessionId, change, blamed && diff.byteHunks && diff.hunks.length > 0);
  // A file that has only one side, or two equal ones, would waste half of a split.
  const layout = useReview(({ diffLayout }) =>
    change.before && change.after && diff.hunks.length > 0 ? diffLayout : 'unified',
  );
  const opened = useReading((reading) => reading.opened[keyOf(change)]);
  const cursor = useReading((reading) => (reading.cursor?.path === change.path ? reading.cursor : null));
  const pick = usePointing(({ pick }) => (pick && sideOf(change, pick) ? pick : null));
  const all = useShownComments(sessionId);
  const comments = useMemo(() => all.filter((comment) => sideOf(change, comment)), [all, change]);

  // A file with no hunks is shown for its comments, which then get the context that a hunk would.
  const margin = diff.hunks.length === 0 ? CONTEXT : 0;
  const rows = useMemo(
    () =>
      rowsOf(
        diff,
        layout,
        (before, after) =>
          !!opened?.some(([start, end]) => after >= start && after < end) ||
          comments.some((comment) => covers(comment, sideOf(change, comment) === 'before' ? before : after, margin)),
      ),
    [change, diff, layout, opened, comments, margin],
  );

  const commentsAt = (row: LineRow) =>
    comments.filter((comment) => row[sideOf(change, comment)!] === comment.endLine - 1);
  const isCommented = (side: Side, line: number) =>
    [...comments, ...(pick ? [pick] : [])].some((range) => sideOf(change, range) === side && covers(range, line));
  const isTarget = (row: Row) =>
    row.kind === 'line' &&
    (cursor?.comment
      ? commentsAt(row).some(({ id }) => id === cursor.comment)
      : row.opensHunk && row.hunk === cursor?.hunk);
  const target = cursor && !cursor.passive ? rows.findIndex(isTarget) : -1;
  const digits = Math.max(3, String(Math.max(diff.before.length, diff.after.length)).length);

  return (
    <div className="font-mono text-sm/5" style={{ '--gutter': `calc(${digits}ch + 12px)` } as CSSProperties}>
      <Windowed end={rows.length} chunks={CHUNKS} estimate={(start, end) => (end - start) * LINE_HEIGHT} keep={target}>
        {(index) => {
          const row = rows[index]!;
          if (row.kind === 'gap') {
            return <Gap key={row.start} change={change} row={row} isLast={index === rows.length - 1} />;
          }
          return (
            <RowFrame
              key={`${row.before} ${row.after}`}
              hunk={row.hunk}
              current={row.hunk !== null && row.hunk === cursor?.hunk}
              target={index === target ? cursor : null}
            >
              <div className="flex">
                {(layout === 'split' ? SPLIT : UNIFIED).map((sides) => (
                  <Line key={sides[0]} {...{ change, diff, row, sides, blame, isCommented }} />
                ))}
              </div>
              {commentsAt(row).map((comment) => (
                <div key={comment.id} className="py-1.5 pr-3 pl-[calc(var(--gutter)+20px)]">
                  <CommentCard sessionId={sessionId} comment={comment} />
                </div>
              ))}
            </RowFrame>
          );
        }}
      </Windowed>
    </div>
  );
}

interface FrameProps {
  hunk: number | null;
  current: boolean;
  /** Each new cursor that points here scrolls here. */
  target: Cursor | null;
  children: ReactNode;
}

function RowFrame({ hunk, current, target, children }: FrameProps) {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (target) frame.current!.scrollIntoView({ block: 'nearest' });
  }, [target]);
  return (
    <div
      ref={frame}
      data-hunk={hunk ?? undefined}
      aria-current={current || undefined}
      className="relative scroll-mt-24 scroll-mb-[35vh] before:absolute before:inset-y-0 before:w-0.5 aria-[current]:before:bg-accent"
    >
      {children}
    </div>
  );
}

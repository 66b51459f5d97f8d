import { ChevronRight, ListFilter, Undo2 } from 'lucide-react';
import { memo, useLayoutEffect, useRef } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { IconButton } from '../../../ui/Button';
import { ChangeSummary } from '../../../ui/files';
import { AlsoChanged } from '../../overlaps';
import { useDiffContext } from '../store/diff-context';
import { filterByFile, isFolded, isLockFile, keyOf, setFolded, toggleViewed, useReading } from '../store/reading';
import { useReview } from '../store/review';
import { FileBody } from './FileBody';

const MODES: Record<string, string> = { '100644': 'plain file', '100755': 'executable', '120000': 'symbolic link' };

/** `folder` is the extra folder that the file lies in, which a heading above it names. */
export const FileCard = memo(function FileCard({ change, folder }: { change: FileChange; folder: string }) {
  const { sessionId, undo } = useDiffContext();
  const card = useRef<HTMLElement>(null);
  const viewedKeys = useReview((review) => review.viewed);
  const folded = useReading((reading) => isFolded(change, reading.folded, viewedKeys));
  const cursor = useReading((reading) => (reading.cursor?.path === change.path ? reading.cursor : null));
  const narrowed = useReading(({ onlyFile }) => onlyFile !== null);

  useLayoutEffect(() => {
    const element = card.current!;
    // A hunk or a comment scrolls to itself, but only once its file has been read.
    if (!cursor || cursor.passive) return;
    if (cursor.hunk === undefined && !cursor.comment) element.scrollIntoView();
    else if (!element.querySelector('[data-line]')) element.scrollIntoView({ block: 'nearest' });
  }, [cursor]);

  // Folding a file from its stuck header would otherwise leave the reader far below it.
  const holdScrollPosition = () => {
    const element = card.current!;
    if (element.getBoundingClientRect().top < element.firstElementChild!.getBoundingClientRect().top - 2)
      element.scrollIntoView();
  };
  const inFolder = (path: string) => (folder ? path.slice(folder.length + 1) : path);

  return (
    <article
      ref={card}
      aria-label={change.path}
      aria-current={cursor ? true : undefined}
      className={`@container scroll-mt-2 overflow-clip rounded-lg border ${cursor && !cursor.passive ? 'border-accent/60' : ''}`}
    >
      <header className="sticky top-0 z-10 flex h-8 items-center gap-1 bg-panel pr-2.5 text-sm text-muted">
        <button
          type="button"
          aria-expanded={!folded}
          className="flex h-full min-w-0 flex-1 items-center gap-2 overflow-hidden pl-2 text-text -outline-offset-2!"
          onClick={() => {
            holdScrollPosition();
            setFolded(change, !folded);
          }}
        >
          <ChevronRight className={`text-muted transition-transform ${folded ? '' : 'rotate-90'}`} />
          <ChangeSummary
            change={{ ...change, path: inFolder(change.path), oldPath: change.oldPath && inFolder(change.oldPath) }}
          />
          <span className="truncate text-muted">{modeNote(change) ?? (isLockFile(change.path) && 'lock file')}</span>
          <AlsoChanged sessionId={sessionId} paths={[change.path, change.oldPath]} />
        </button>
        {!narrowed && (
          <IconButton
            icon={ListFilter}
            label="Show only the turns that touched this file"
            onClick={() => filterByFile(change)}
          />
        )}
        {undo && (
          <button
            type="button"
            aria-label="Undo file…"
            title="Undo this turn’s changes to this file"
            className="flex h-6 shrink-0 items-center gap-1.5 rounded-md px-1.5 hover:bg-active hover:text-text"
            onClick={() => undo(change.path)}
          >
            <Undo2 />
            <span className="@max-lg:hidden">Undo file…</span>
          </button>
        )}
        <label className="flex h-6 shrink-0 items-center gap-1.5 pl-1.5 select-none hover:text-text">
          <input
            type="checkbox"
            className="checkbox size-3!"
            checked={viewedKeys.has(keyOf(change))}
            onChange={() => {
              holdScrollPosition();
              toggleViewed(sessionId, change);
            }}
          />
          Viewed
        </label>
      </header>
      {!folded && <FileBody change={change} />}
    </article>
  );
});

function modeNote({ before, after }: FileChange): string | undefined {
  if (before && after && before.mode !== after.mode) return `${MODES[before.mode]} → ${MODES[after.mode]}`;
  const mode = (after ?? before)?.mode;
  return mode && mode !== '100644' ? MODES[mode] : undefined;
}

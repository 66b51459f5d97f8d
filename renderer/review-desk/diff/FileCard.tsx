import { ChevronRight } from 'lucide-react';
import { useEffect, useRef, useState, type RefObject } from 'react';
import type { FileChange } from '../../../shared/snapshots';
import { ChangeSummary } from '../../ui/files';
import { FileBody } from './FileBody';
import { LINE_HEIGHT } from './options';

/** A change of more lines than this starts folded. */
const LONG_CHANGE = 1500;

const MODES: Record<string, string> = { '100644': 'plain file', '100755': 'executable', '120000': 'symbolic link' };

export function FileCard({ sessionId, change }: { sessionId: string; change: FileChange }) {
  const card = useRef<HTMLElement>(null);
  const lines = change.added + change.removed;
  const [open, setOpen] = useState(lines <= LONG_CHANGE);
  const seen = useSeen(card);
  const placeholder = <div style={{ height: (lines + 1) * LINE_HEIGHT }} />;
  return (
    <article ref={card} aria-label={change.path} className="overflow-clip rounded-lg border">
      <button
        type="button"
        aria-expanded={open}
        className="sticky top-0 z-10 flex h-8 w-full items-center gap-2 bg-panel pr-3 pl-2 -outline-offset-2! hover:bg-raised"
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className={`text-muted transition-transform ${open ? 'rotate-90' : ''}`} />
        <ChangeSummary change={change} />
        <span className="ml-auto shrink-0 text-sm text-muted">{modeNote(change)}</span>
      </button>
      {open && (seen ? <FileBody sessionId={sessionId} change={change} placeholder={placeholder} /> : placeholder)}
    </article>
  );
}

function modeNote({ before, after }: FileChange): string | undefined {
  if (before && after && before.mode !== after.mode) return `${MODES[before.mode]} → ${MODES[after.mode]}`;
  const mode = (after ?? before)?.mode;
  return mode && mode !== '100644' ? MODES[mode] : undefined;
}

/** Whether the element has been in view, so that a file is read only once someone scrolls to it. */
function useSeen(element: RefObject<HTMLElement | null>): boolean {
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
      { scrollMargin: '600px' },
    );
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [element]);
  return seen;
}

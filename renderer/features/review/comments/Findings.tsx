import { ArrowDown, ScanSearch, X } from 'lucide-react';
import type { PropsWithChildren } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { count } from '../../../../shared/words';
import { useViewCommands } from '../../../state/view-commands';
import { Button } from '../../../ui/Button';
import { available } from '../../../ui/command';
import { reportFailure } from '../../../ui/toasts';
import { moveTo, setFolded, useReading } from '../store/reading';
import { isOnUnchangedFile, sideOf, useShownComments } from './editors';
import { dismissFindings } from './FindingCard';
import { ListedComment } from './ListedComment';

/** Heads "All changes" while there are findings, and shows those that no line below does. */
export function Findings({
  sessionId,
  files,
  children,
}: PropsWithChildren<{ sessionId: string; files: FileChange[] }>) {
  const findings = useShownComments(sessionId).filter(({ saved }) => saved?.finding);
  const narrowed = useReading(({ onlyFile }) => onlyFile !== null);

  const inDiff = files.flatMap((file) =>
    findings
      .filter((comment) => sideOf(file, comment))
      .toSorted((a, b) => a.endLine - b.endLine)
      .map(({ id }) => ({ id, file })),
  );
  const others = findings.filter(
    (comment) => !isOnUnchangedFile(comment, files) && !inDiff.some(({ id }) => id === comment.id),
  );
  const open = findings.flatMap(({ saved }) => (saved && !saved.queued ? saved : []));
  const showFirst = ({ id, file }: (typeof inDiff)[number]) => {
    setFolded(file, false);
    moveTo({ path: file.path, comment: id });
  };
  const dismissAll = () => reportFailure(dismissFindings(sessionId, open));
  const [first] = inDiff;
  useViewCommands(
    available([
      !narrowed && first && { title: 'Go to the first finding', icon: ArrowDown, run: () => showFirst(first) },
      open.length > 0 && { title: 'Dismiss all findings', icon: X, run: dismissAll },
    ]),
  );

  if (findings.length === 0 || narrowed) return null;
  return (
    <section aria-label="Findings" className="rounded-lg border">
      <header className="flex items-center gap-2 py-1 pr-1 pl-3">
        <ScanSearch className="text-attention" />
        <p className="min-w-0 flex-1 truncate">
          <span className="font-medium">{count(findings.length, 'finding')}</span>
          {inDiff.length > 0 && <span className="text-muted max-lg:hidden">, {inDiff.length} in the diff</span>}
        </p>
        {first && (
          <Button variant="quiet" icon={ArrowDown} onClick={() => showFirst(first)}>
            Go to the first
          </Button>
        )}
        {open.length > 0 && (
          <Button variant="quiet" onClick={dismissAll}>
            Dismiss all
          </Button>
        )}
      </header>
      {others.length > 0 && (
        <ul className="flex flex-col gap-3 border-t p-3">
          {others.map((comment) => (
            <ListedComment
              key={comment.id}
              sessionId={sessionId}
              comment={comment}
              elsewhere="the file has changed since"
            />
          ))}
        </ul>
      )}
      {children}
    </section>
  );
}

import { SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { OTHER_CHANGE_KINDS, type FileChange, type OtherChange } from '../../shared/snapshots';
import { scrollsByKeys } from '../lib/scrolling';
import { DiffStat } from './DiffStat';
import { Revealed } from './Revealed';

/** A long path gives up its folders before its name. */
export function FilePath({ path }: { path: string }) {
  const cut = path.replace(/\/$/, '').lastIndexOf('/') + 1;
  return (
    <span title={path} className="flex min-w-0 font-mono text-sm">
      <span className="truncate text-muted">
        <Revealed>{path.slice(0, Math.max(0, cut - 1))}</Revealed>
      </span>
      {cut > 0 && <span className="text-muted">/</span>}
      <span className="max-w-full shrink-0 truncate">
        <Revealed>{path.slice(cut)}</Revealed>
      </span>
    </span>
  );
}

/** A path and what is to be said of it. The remark takes a line of its own rather than cut the path short. */
export function PathWithRemark({ path, children }: { path: string; children: string }) {
  return (
    <span className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-3 py-1.5">
      <FilePath path={path} />
      <span className="text-sm text-muted">{children}</span>
    </span>
  );
}

const STATUS_ICONS = {
  added: { Icon: SquarePlus, ink: 'text-added' },
  deleted: { Icon: SquareMinus, ink: 'text-removed' },
  modified: { Icon: SquareDot, ink: 'text-muted' },
  renamed: { Icon: SquareArrowRight, ink: 'text-accent' },
};

export function StatusIcon({ change: { status } }: { change: Pick<FileChange, 'status'> }) {
  const { Icon, ink } = STATUS_ICONS[status];
  return <Icon role="img" aria-label={status} className={ink} />;
}

/** One line on a changed file, for a flex row. */
export function ChangeSummary({ change }: { change: Omit<FileChange, 'before' | 'after'> }) {
  return (
    <>
      <StatusIcon change={change} />
      {change.oldPath && (
        <>
          <FilePath path={change.oldPath} />
          <span className="text-muted">→</span>
        </>
      )}
      <FilePath path={change.path} />
      {change.added + change.removed > 0 && <DiffStat added={change.added} removed={change.removed} />}
      {change.status !== 'modified' && (
        <span aria-hidden className="text-sm text-muted">
          {change.status}
        </span>
      )}
    </>
  );
}

const ROWS_AT_ONCE = 200;

/** A framed list that draws a long run of rows only when asked. */
export function RowList<T>({
  label,
  items,
  children,
}: {
  label: string;
  items: T[];
  children: (item: T) => ReactNode;
}) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  return (
    <ul
      aria-label={label}
      ref={scrollsByKeys}
      className="max-h-56 divide-y overflow-y-auto rounded-lg border bg-background"
    >
      {items.slice(0, shown).map((item, index) => (
        <li key={index} className="flex min-h-8 items-center gap-2 px-3">
          {children(item)}
        </li>
      ))}
      {items.length > shown && (
        <li>
          <button type="button" className="h-8 w-full text-accent" onClick={() => setShown(shown * 5)}>
            Show more of the {items.length.toLocaleString('en')}
          </button>
        </li>
      )}
    </ul>
  );
}

/** The changes that no diff shows. */
export function OtherChangeList({ changes }: { changes: OtherChange[] }) {
  if (changes.length === 0) return null;
  return (
    <RowList label="Other changes" items={changes}>
      {({ path, kind }) => (
        <>
          <StatusIcon change={{ status: kind === 'added' || kind === 'deleted' ? kind : 'modified' }} />
          <PathWithRemark path={path}>{OTHER_CHANGE_KINDS[kind]}</PathWithRemark>
        </>
      )}
    </RowList>
  );
}

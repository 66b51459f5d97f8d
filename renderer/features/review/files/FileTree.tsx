import { Check, ChevronRight, FolderSymlink } from 'lucide-react';
import { useId, useMemo, useState, type KeyboardEvent } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { DiffStat } from '../../../ui/DiffStat';
import { StatusIcon } from '../../../ui/files';
import { Revealed } from '../../../ui/Revealed';
import { optionId, rowAfterKey, VirtualList } from '../../../ui/VirtualList';
import { folderOf } from '../store/diff-context';
import { keyOf, moveTo, useReading, type Cursor } from '../store/reading';
import { useReview } from '../store/review';
import { treeRows, type TreeRow } from './tree';

const INDENT = 12;
const DEEPEST = 6;

export function FileTree({ files, addDirs }: { files: FileChange[]; addDirs: string[] }) {
  const id = useId();
  const viewed = useReview((review) => review.viewed);
  const cursor = useReading((reading) => reading.cursor);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  // The arrows can rest on a folder, until the cursor next moves.
  const [resting, setResting] = useState<{ path: string; cursor: Cursor | null }>();
  const rows = useMemo(() => treeRows(files, addDirs, closed), [files, addDirs, closed]);
  const activePath = resting?.cursor === cursor ? resting.path : cursor?.path;
  const active = rows.findIndex(({ path }) => path === activePath);

  const go = ({ path, change }: TreeRow) => (change ? moveTo({ path }) : setResting({ path, cursor }));
  const setOpen = ({ path }: TreeRow, open: boolean) =>
    setClosed(new Set(open ? [...closed].filter((other) => other !== path) : [...closed, path]));
  const pick = (row: TreeRow) => {
    go(row);
    if (!row.change) setOpen(row, closed.has(row.path));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [row, next] = [rows[active], rows[rowAfterKey(event, active, rows.length) ?? -1]];
    if (next) go(next);
    else if (row && event.key === 'Enter') pick(row);
    else if (row && !row.change && /^Arrow(Left|Right)$/.test(event.key)) setOpen(row, event.key === 'ArrowRight');
    else return;
    event.preventDefault();
  };

  return (
    <VirtualList
      id={id}
      role="tree"
      aria-label="Changed files"
      aria-activedescendant={optionId(id, active)}
      tabIndex={0}
      className="h-full text-sm"
      rowHeight={24}
      items={rows}
      active={active}
      rowProps={({ path, depth, change }) => ({
        role: 'treeitem',
        title: path,
        'aria-level': depth + 1,
        'aria-expanded': change ? undefined : !closed.has(path),
      })}
      onPick={pick}
      onKeyDown={onKeyDown}
    >
      {({ path, name, depth, change }) => {
        const seen = change && viewed.has(keyOf(change));
        const extra = !change && path === `${folderOf(path, addDirs)}/`;
        return (
          <span
            className="flex min-w-0 flex-1 items-center gap-1.5"
            style={{ paddingLeft: Math.min(depth, DEEPEST) * INDENT }}
          >
            {change ? (
              <StatusIcon change={change} />
            ) : (
              <ChevronRight className={`text-muted ${closed.has(path) ? '' : 'rotate-90'}`} />
            )}
            {extra && <FolderSymlink role="img" aria-label="Extra folder" className="text-muted" />}
            <span className={`flex-1 truncate ${change && !seen ? '' : 'text-muted'}`}>
              <Revealed>{extra ? name.split('/').at(-1)! : name}</Revealed>
            </span>
            {seen ? (
              <Check role="img" aria-label="viewed" className="text-muted" />
            ) : (
              change && change.added + change.removed > 0 && <DiffStat added={change.added} removed={change.removed} />
            )}
          </span>
        );
      }}
    </VirtualList>
  );
}

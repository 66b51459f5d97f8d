import { Columns2, FolderSymlink, Rows2 } from 'lucide-react';
import { useMemo } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { count } from '../../../../shared/words';
import { IconButton } from '../../../ui/Button';
import { DiffStat } from '../../../ui/DiffStat';
import { Loading } from '../../../ui/Loading';
import { Note } from '../../../ui/Note';
import { Windowed } from '../../../ui/Windowed';
import { folderOf } from '../store/diff-context';
import { isFolded, keyOf, useReading } from '../store/reading';
import { setDiffLayout, useReview } from '../store/review';
import { bodyHeight } from './FileBody';
import { FileCard } from './FileCard';
import type { Changes } from './useChanges';

const CHUNKS = [512, 32, 2];
const FOLDED_HEIGHT = 46;

export function NoFiles({ children }: { children: string }) {
  return <p className="rounded-lg border border-dashed px-4 py-8 text-center text-muted">{children}</p>;
}

export function FileList({ changes: { files, complete, error }, addDirs }: { changes: Changes; addDirs: string[] }) {
  const viewed = useReview((review) => review.viewed);
  const folded = useReading((reading) => reading.folded);
  const narrowed = useReading(({ onlyFile }) => onlyFile !== null);
  const target = useReading(({ cursor }) => (cursor?.passive ? undefined : cursor?.path));
  const offsets = useMemo(() => {
    const sums = [0];
    for (const change of files)
      sums.push(sums.at(-1)! + FOLDED_HEIGHT + (isFolded(change, folded, viewed) ? 0 : bodyHeight(change)));
    return sums;
  }, [files, folded, viewed]);

  if (error) return <Note tone="error">{error}</Note>;
  if (files.length === 0 && !complete) return <Loading>Reading the changes…</Loading>;
  if (files.length === 0) return <NoFiles>{narrowed ? 'That file did not change here.' : 'No file differs.'}</NoFiles>;
  return (
    <div>
      <Toolbar files={files} complete={complete} />
      <Windowed
        end={files.length}
        chunks={CHUNKS}
        estimate={(start, end) => offsets[end]! - offsets[start]!}
        keep={files.findIndex(({ path }) => path === target)}
      >
        {(index) => {
          const change = files[index]!;
          const folder = folderOf(change.path, addDirs);
          return (
            // The space above a file is its own, so that after a jump the browser holds this file in place, and not the last.
            <div key={change.path} className="pt-3">
              {folder !== folderOf(files[index - 1]?.path ?? '', addDirs) && (
                <h3 title={folder} className="flex items-center gap-2 pt-1 pb-2 text-sm text-muted">
                  <FolderSymlink />
                  <span className="shrink-0">Extra folder</span>
                  <span className="truncate font-mono text-text">{folder}</span>
                </h3>
              )}
              <FileCard change={change} folder={folder} />
            </div>
          );
        }}
      </Windowed>
      {!complete && <Loading>Reading the other files…</Loading>}
    </div>
  );
}

function Toolbar({ files, complete }: { files: FileChange[]; complete: boolean }) {
  const layout = useReview((review) => review.diffLayout);
  const viewed = useReview((review) => review.viewed);
  const seen = useMemo(() => files.filter((change) => viewed.has(keyOf(change))).length, [files, viewed]);
  const sum = (field: 'added' | 'removed') => files.reduce((total, change) => total + change[field], 0);
  return (
    <div className="-mb-1.5 flex items-center gap-2 text-sm text-muted">
      {complete && (
        <>
          <span>{count(files.length, 'file')}</span>
          <DiffStat added={sum('added')} removed={sum('removed')} />
          {seen > 0 && <span>{seen.toLocaleString('en')} viewed</span>}
        </>
      )}
      <div role="group" aria-label="Layout" className="ml-auto flex gap-0.5">
        <IconButton
          icon={Rows2}
          label="Unified view"
          aria-pressed={layout === 'unified'}
          onClick={() => setDiffLayout('unified')}
        />
        <IconButton
          icon={Columns2}
          label="Split view"
          aria-pressed={layout === 'split'}
          onClick={() => setDiffLayout('split')}
        />
      </div>
    </div>
  );
}

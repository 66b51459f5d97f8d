import type { ReactNode } from 'react';
import type { LandedFile, Refused } from '../../../shared/landing';
import { count } from '../../../shared/words';
import { scrollsByKeys } from '../../lib/scrolling';
import { DiffStat } from '../../ui/DiffStat';
import { ChangeSummary, FilePath, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';

export function FileList({ heading, files }: { heading: string; files: LandedFile[] }) {
  if (files.length === 0) return null;
  const sum = (field: 'added' | 'removed') => files.reduce((total, file) => total + file[field], 0);
  return (
    <div>
      <div className="mb-1.5 flex items-baseline gap-2">
        <h3 className="font-medium">
          {count(files.length, 'file')} {heading}
        </h3>
        <DiffStat added={sum('added')} removed={sum('removed')} />
      </div>
      <RowList label={`Files that ${heading}`} items={files}>
        {(file) => <ChangeSummary change={file} />}
      </RowList>
    </div>
  );
}

export function Conflicts({ files, children }: { files: string[]; children: ReactNode }) {
  return (
    <>
      <Note tone="attention">{children}</Note>
      <RowList label="Conflicting files" items={files}>
        {(path) => <FilePath path={path} />}
      </RowList>
    </>
  );
}

/** Why the engine will not go on, with what git or a hook said. `tried` is for a refusal after the user's word. */
export function RefusalNote({ refused: { reason, output }, tried }: { refused: Refused; tried?: boolean }) {
  return (
    <div ref={tried ? reveal : undefined} className="flex flex-col gap-2">
      <Note tone={tried ? 'error' : 'attention'}>
        {reason} {tried && 'Nothing was changed.'}
      </Note>
      {output && (
        <pre
          role="log"
          aria-label="Output"
          ref={scrollsByKeys}
          className="max-h-40 overflow-y-auto rounded-lg border bg-background px-3 py-2 font-mono text-sm whitespace-pre-wrap wrap-anywhere"
        >
          {output}
        </pre>
      )}
    </div>
  );
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: 'nearest' });
}

/** A fact, and beside it what can be done about it. */
export function ActionRow({ action, children }: { action: ReactNode; children: ReactNode }) {
  return (
    <div className="flex items-center gap-3">
      <p className="min-w-0 flex-1 text-sm text-muted wrap-anywhere">{children}</p>
      {action}
    </div>
  );
}

import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { changesAnything, type FileChange } from '../../../shared/snapshots';
import type { RestoreResult } from '../../../shared/turns';
import { inSentence, listSome, restoreSize } from '../../../shared/words';
import { ChangeSummary, OtherChangeList, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { SmallDiff } from '../diffs';
import { Places } from './Places';

const MOST_NAMED = 5;

interface Props {
  sessionId: string;
  result: Exclude<RestoreResult, { status: 'conflict' }>;
  /** It had conflicts. */
  settled: boolean;
  /** It brings a turn over from another session. */
  isPick: boolean;
}

export function RestorePreview({ sessionId, result, settled, isPick }: Props) {
  // The dialog itself shows a refusal that can be forced, beside the control that forces it.
  if (result.status === 'refused') return result.forceable ? null : <Note tone="attention">{result.reason}</Note>;
  const { changes, otherChanges, places, brokenSyntax, notes } = result;
  return (
    <>
      {brokenSyntax.length > 0 && (
        <Note tone="attention">
          This would leave new syntax errors in {listSome(brokenSyntax.map(inSentence), MOST_NAMED)}.
        </Note>
      )}
      {changesAnything(result) ? (
        <div className="flex flex-col gap-1.5">
          <h3 className="font-medium">{restoreSize(result)} will change</h3>
          {changes.length > 0 && <Changes sessionId={sessionId} changes={changes} />}
          <OtherChangeList changes={otherChanges} />
        </div>
      ) : (
        <Note tone="info">
          {settled
            ? 'Settled this way, no file would change.'
            : 'The folder is already like that, so there is nothing to restore.'}
        </Note>
      )}
      {places.length > 0 && <Places {...{ sessionId, places, changes, isPick }} />}
      <p className="text-sm text-muted wrap-anywhere">
        {notes.join(' ')} {changesAnything(result) && 'Oops reverses this afterwards.'}
      </p>
    </>
  );
}

function Changes({ sessionId, changes }: { sessionId: string; changes: FileChange[] }) {
  const [openPath, setOpenPath] = useState<string>();
  const open = changes.find(({ path }) => path === openPath);
  return (
    <div>
      <RowList label="Files that will change" items={changes}>
        {(change) =>
          change.added + change.removed === 0 ? (
            <ChangeSummary change={change} />
          ) : (
            <button
              type="button"
              aria-expanded={change === open}
              className="-mx-3 flex h-full min-w-0 flex-1 items-center gap-2 px-3 -outline-offset-2! hover:bg-panel aria-expanded:bg-panel"
              onClick={() => setOpenPath(change === open ? undefined : change.path)}
            >
              <ChangeSummary change={change} />
              <ChevronRight className={`ml-auto text-muted ${change === open ? 'rotate-90' : ''}`} />
            </button>
          )
        }
      </RowList>
      {open && (
        <section
          aria-label={`Diff of ${open.path}`}
          className="mt-2 overflow-hidden rounded-lg border bg-background pt-1.5"
        >
          <SmallDiff sessionId={sessionId} change={open} whenCut="The rest is too long to show here." />
        </section>
      )}
    </div>
  );
}

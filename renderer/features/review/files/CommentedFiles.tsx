import { useMemo } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { messageOf } from '../../../lib/errors';
import { FilePath } from '../../../ui/files';
import { Loading } from '../../../ui/Loading';
import { useDiff } from '../../diffs';
import { isOnUnchangedFile, useShownComments } from '../comments/editors';
import { Lines } from '../diff/Lines';
import { useDiffContext } from '../store/diff-context';

/** The files that are in no diff of the session and have review comments, around the lines of those. */
export function CommentedFiles({ changes }: { changes: FileChange[] }) {
  const comments = useShownComments(useDiffContext().sessionId).filter((one) => isOnUnchangedFile(one, changes));
  const versions = new Map(comments.map(({ path, blob }) => [`${blob} ${path}`, { path, blob }]));
  return [...versions].map(([key, version]) => <CommentedFile key={key} {...version} />);
}

function CommentedFile({ path, blob }: { path: string; blob: string }) {
  const change = useMemo((): FileChange => {
    const version = { blob, mode: '100644' };
    const lines = { added: 0, removed: 0, binary: false };
    return { path, oldPath: null, status: 'modified', ...lines, before: version, after: version };
  }, [path, blob]);
  const diff = useDiff(useDiffContext().sessionId, change);
  return (
    <article aria-label={path} className="overflow-clip border-t">
      <header className="flex h-8 items-center gap-2 bg-panel px-3 text-sm">
        <FilePath path={path} />
        <span className="shrink-0 text-muted">not changed in this session</span>
      </header>
      {diff.status === 'error' && <p className="px-3 py-2.5 text-muted">{messageOf(diff.error)}</p>}
      {diff.status === 'pending' && <Loading>Reading…</Loading>}
      {diff.status === 'success' && diff.data.kind === 'text' && <Lines change={change} diff={diff.data} />}
    </article>
  );
}

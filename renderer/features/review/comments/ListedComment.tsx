import type { FileChange } from '../../../../shared/snapshots';
import { scrollsByKeys } from '../../../lib/scrolling';
import { FilePath } from '../../../ui/files';
import { Revealed } from '../../../ui/Revealed';
import { moveTo, setFolded } from '../store/reading';
import { CommentCard } from './CommentCard';
import { linesLabel, type ShownComment } from './editors';

interface Props {
  sessionId: string;
  comment: ShownComment;
  /** The file on screen that shows it. */
  file?: FileChange;
  /** What to say if there is none. */
  elsewhere?: string;
}

/** A comment away from its lines, with its place and the code that it quotes. */
export function ListedComment({ sessionId, comment, file, elsewhere = 'not in this view' }: Props) {
  const show = (change: FileChange) => {
    setFolded(change, false);
    moveTo({ path: change.path, comment: comment.id });
  };
  return (
    <li className="flex max-w-180 flex-col gap-1.5">
      <div className="flex items-center gap-2 text-sm whitespace-nowrap text-muted">
        <span className="flex min-w-0 text-text">{comment.path ? <FilePath path={comment.path} /> : 'In general'}</span>
        <span className="flex-1">{comment.startLine > 0 && linesLabel(comment)}</span>
        {file ? (
          <button type="button" className="text-accent hover:underline" onClick={() => show(file)}>
            Show
          </button>
        ) : comment.blob ? (
          elsewhere
        ) : (
          comment.startLine > 0 && 'not in the diff'
        )}
      </div>
      {comment.saved?.quote && (
        <pre
          ref={scrollsByKeys}
          className="max-h-25 overflow-auto rounded-md border bg-background px-2.5 py-1 font-mono text-sm text-muted"
        >
          <Revealed opensFile={comment.startLine === 1}>{comment.saved.quote}</Revealed>
        </pre>
      )}
      <CommentCard sessionId={sessionId} comment={comment} />
    </li>
  );
}

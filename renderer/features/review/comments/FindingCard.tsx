import { Pencil, X } from 'lucide-react';
import type { Comment, FindingChoice } from '../../../../shared/review';
import { count } from '../../../../shared/words';
import { api } from '../../../engine/connection';
import { IconButton } from '../../../ui/Button';
import { focusView } from '../../../ui/focus';
import { PlainText } from '../../../ui/FoldedText';
import { reportFailure, showSuccess } from '../../../ui/toasts';
import { Markdown } from '../../markdown';
import { openEditor } from './editors';

interface Props {
  sessionId: string;
  comment: Comment;
  finding: NonNullable<Comment['finding']>;
}

export async function dismissFindings(sessionId: string, comments: Comment[]): Promise<void> {
  const choose = (choice?: FindingChoice) => {
    const choices = Object.fromEntries(comments.map(({ id, finding }) => [id, choice ?? finding!.choice]));
    return api.review.chooseFindings({ sessionId, choices });
  };
  await choose('dismissed');
  focusView();
  showSuccess(`Dismissed ${count(comments.length, 'finding')}`, { label: 'Undo', run: () => reportFailure(choose()) });
}

/** A comment that a reviewing agent wrote, or a reviewer of the pull request. */
export function FindingCard({ sessionId, comment, finding: { by, optional, choice, onForge } }: Props) {
  const pick = (picked: boolean) =>
    reportFailure(api.review.chooseFindings({ sessionId, choices: { [comment.id]: picked ? 'picked' : 'held' } }));
  return (
    <div
      role="note"
      className={`max-w-180 rounded-lg border-l-2 bg-raised pt-1 pr-1.5 pb-2 pl-3 font-sans text-base ${optional ? 'border-edge' : 'border-attention'}`}
    >
      <div className="flex h-6 items-center gap-0.5 text-sm text-muted">
        <p className="min-w-0 flex-1 truncate">
          <span className={`font-medium ${optional ? '' : 'text-attention'}`}>
            {onForge ? 'Pull request' : optional ? 'Optional' : 'Finding'}
          </span>
          {` · ${by}`}
        </p>
        {comment.queued ? (
          <span className="pr-1.5">Queued</span>
        ) : (
          <>
            <label className="flex h-6 items-center gap-1.5 px-1.5 select-none hover:text-text">
              <input
                type="checkbox"
                className="checkbox size-3!"
                checked={choice === 'picked'}
                onChange={(event) => pick(event.target.checked)}
              />
              Send
            </label>
            <IconButton
              icon={Pencil}
              label="Edit finding"
              onClick={() => openEditor(sessionId, comment, comment.id, comment.text)}
            />
            <IconButton
              icon={X}
              label="Dismiss finding"
              onClick={() => reportFailure(dismissFindings(sessionId, [comment]))}
            />
          </>
        )}
      </div>
      <div className="pr-1.5">
        {/* Markdown can hide text, and other people's must show just as the agent would get it. */}
        {onForge ? <PlainText text={comment.text} /> : <Markdown sessionId={sessionId} text={comment.text} />}
      </div>
    </div>
  );
}

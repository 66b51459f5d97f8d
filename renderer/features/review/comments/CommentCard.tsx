import { useMutation } from '@tanstack/react-query';
import { Pencil, Trash2 } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent } from 'react';
import { api } from '../../../engine/connection';
import { IS_MAC } from '../../../lib/keys';
import { mutateOnce } from '../../../lib/mutation';
import { Button, IconButton } from '../../../ui/Button';
import { focusView, OWN_KEYS } from '../../../ui/focus';
import { reportFailure, showSuccess } from '../../../ui/toasts';
import { closeEditor, linesLabel, openEditor, setText, usePointing, useText, type ShownComment } from './editors';
import { FindingCard } from './FindingCard';

const FRAME = 'max-w-180 rounded-lg border-l-2 border-accent bg-raised font-sans text-base';

interface Props {
  sessionId: string;
  comment: ShownComment;
}

export function CommentCard({ sessionId, comment }: Props) {
  const { saved } = comment;
  if (comment.editing || !saved) return <CommentEditor sessionId={sessionId} comment={comment} />;
  if (saved.finding) return <FindingCard sessionId={sessionId} comment={saved} finding={saved.finding} />;
  const remove = async () => {
    await api.review.removeComment({ sessionId, id: saved.id });
    focusView();
    showSuccess('Removed the comment', {
      label: 'Put it back',
      run: () => reportFailure(api.review.addComment({ ...saved, sessionId })),
    });
  };
  return (
    <div role="note" className={`${FRAME} flex items-start gap-0.5 py-1.5 pr-1.5 pl-3`}>
      <div className="min-w-0 flex-1 py-0.5">
        <p dir="auto" className="whitespace-pre-wrap wrap-anywhere">
          {saved.text}
        </p>
        <p className="text-sm text-muted">
          {saved.queued ? 'Queued' : 'Draft'} comment on {linesLabel(saved)}
        </p>
      </div>
      {!saved.queued && (
        <>
          <IconButton
            icon={Pencil}
            label="Edit comment"
            onClick={() => openEditor(sessionId, saved, saved.id, saved.text)}
          />
          <IconButton icon={Trash2} label="Remove comment" onClick={() => reportFailure(remove())} />
        </>
      )}
    </div>
  );
}

function CommentEditor({ sessionId, comment }: Props) {
  const { id, saved, path, blob, side, startLine, endLine } = comment;
  const field = useRef<HTMLTextAreaElement>(null);
  const text = useText(id);
  const wantsFocus = usePointing((pointing) => pointing.wantsFocus === id);
  useEffect(() => {
    if (!wantsFocus) return;
    field.current!.focus();
    field.current!.selectionStart = field.current!.value.length;
    usePointing.setState({ wantsFocus: null });
  }, [wantsFocus]);

  const close = () => {
    closeEditor(id);
    focusView();
  };
  const save = useMutation({
    mutationFn: async () => {
      if (saved) await api.review.editComment({ sessionId, id, text });
      else await api.review.addComment({ sessionId, path, blob, side, startLine, endLine, text });
      close();
    },
  });
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) mutateOnce(save);
    else if (event.key !== 'Escape') return;
    // Esc never throws away what was typed.
    else if (text.trim() && text !== saved?.text) focusView();
    else close();
    event.preventDefault();
  };

  return (
    <div className={`${FRAME} flex flex-col gap-1.5 p-2`} onKeyDown={onKeyDown} {...OWN_KEYS}>
      <textarea
        ref={field}
        dir="auto"
        aria-label={comment.startLine ? `Comment on ${linesLabel(comment)}` : 'Comment'}
        placeholder="What should the agent change?"
        className="field field-sizing-content max-h-60 min-h-13 resize-none scroll-mb-14"
        value={text}
        onChange={(event) => setText(id, event.target.value)}
      />
      <div className="flex items-center gap-1.5">
        <p
          role={save.error ? 'alert' : undefined}
          className={`min-w-0 flex-1 pl-1 text-sm ${save.error ? 'text-removed' : 'truncate text-muted'}`}
        >
          {save.error?.message ??
            `${comment.startLine ? `On ${linesLabel(comment)} · ` : ''}${IS_MAC ? '⌘↩' : 'Ctrl+Enter'} saves`}
        </p>
        <Button variant="quiet" onClick={close}>
          Cancel
        </Button>
        <Button variant="primary" disabled={!text.trim()} pending={save.isPending} onClick={() => mutateOnce(save)}>
          Save
        </Button>
      </div>
    </div>
  );
}

import { useMutation } from '@tanstack/react-query';
import { ChevronUp, MessagesSquare, SendHorizontal } from 'lucide-react';
import { create } from 'zustand';
import { isToSend } from '../../../../shared/review';
import type { FileChange } from '../../../../shared/snapshots';
import { count } from '../../../../shared/words';
import { isLive, type Session } from '../../../../shared/workspace';
import { api } from '../../../engine/connection';
import { DESK_KEYS, KEYS } from '../../../lib/keys';
import { mutateOnce } from '../../../lib/mutation';
import { useViewCommands } from '../../../state/view-commands';
import { Button } from '../../../ui/Button';
import { available } from '../../../ui/command';
import { focusView } from '../../../ui/focus';
import { Shortcut } from '../../../ui/Shortcut';
import { QueuedPrompts } from '../../queue';
import { sideOf, useShownComments, type ShownComment } from './editors';
import { ListedComment } from './ListedComment';

interface Props {
  session: Session;
  /** The files on screen. */
  files: FileChange[];
  paused: boolean;
}

/** The list stays open from one turn to the next. */
const useListed = create(() => false);
const setListed = (listed: boolean) => useListed.setState(listed, true);

/** Lists all of a session's comments, and sends the drafts as one prompt. */
export function CommentBar({ session, files, paused }: Props) {
  const comments = useShownComments(session.id);
  const listed = useListed();
  const drafts = comments.filter(({ saved }) => saved && isToSend(saved)).length;
  const held = comments.filter(({ saved }) => saved?.finding?.choice === 'held').length;
  const queued = comments.filter(({ saved }) => saved?.queued).length;
  const unsaved = comments.filter(({ editing }) => editing).length;
  const obstacle = obstacleOf(session, comments);
  const send = useMutation({
    mutationFn: async () => {
      await api.review.sendComments({ sessionId: session.id });
      setListed(false);
      focusView();
    },
  });
  const toggle = () => setListed(!listed);

  useViewCommands(
    available([
      comments.length > 0 && {
        title: 'Show or hide all comments',
        icon: MessagesSquare,
        key: DESK_KEYS.comments,
        run: toggle,
      },
      drafts > 0 &&
        !obstacle && {
          title: 'Send comments to the agent',
          icon: SendHorizontal,
          key: KEYS.sendComments,
          run: () => mutateOnce(send),
        },
    ]),
  );

  if (comments.length === 0) return null;
  const counts = [
    drafts && count(drafts, 'comment'),
    held && `${count(held, 'finding')} not picked`,
    unsaved && `${unsaved} unsaved`,
    queued && `${queued} queued`,
  ];
  const notice =
    send.error?.message ?? (paused ? 'Newer changes wait until you finish your comment.' : drafts > 0 && obstacle);
  return (
    <section aria-label="Comments" data-above-turn-bar className="flex max-h-3/5 shrink-0 flex-col border-t bg-panel">
      {listed && (
        <ul className="flex flex-col gap-3 overflow-y-auto border-b px-5 py-3">
          {comments.map((comment) => (
            <ListedComment
              key={comment.id}
              sessionId={session.id}
              comment={comment}
              file={files.find((file) => sideOf(file, comment))}
            />
          ))}
        </ul>
      )}
      <div className="flex min-h-11 shrink-0 items-center gap-2 py-1 pr-3.5 pl-2.5">
        <Button variant="quiet" icon={MessagesSquare} aria-expanded={listed} onClick={toggle}>
          {counts.filter(Boolean).join(', ')}
          <ChevronUp className={listed ? 'rotate-180' : ''} />
        </Button>
        <p
          role={send.error ? 'alert' : 'status'}
          className={`min-w-0 flex-1 text-right text-sm ${send.error ? 'text-removed' : 'text-muted'}`}
        >
          {notice}
        </p>
        {drafts > 0 && !obstacle && (
          <Button pending={send.isPending} onClick={() => mutateOnce(send)}>
            Send to agent
            <Shortcut of={KEYS.sendComments} className="max-xl:hidden" />
          </Button>
        )}
      </div>
      {queued > 0 && <QueuedPrompts session={session} />}
    </section>
  );
}

function obstacleOf(session: Session, comments: ShownComment[]): string | null {
  if (!session.takesPrompts) return 'A shell session has no agent to tell.';
  if (!isLive(session)) return 'Start the agent again to send these.';
  return comments.some(({ saved, editing }) => saved && editing) ? 'Save or cancel your edit to send these.' : null;
}

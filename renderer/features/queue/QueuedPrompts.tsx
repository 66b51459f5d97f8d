import { CirclePause, Clock, Copy } from 'lucide-react';
import { isLive, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { ignoreRepeatedClicks } from '../../lib/single-click';
import { Button, IconButton } from '../../ui/Button';
import { copyText } from '../../ui/clipboard';
import { focusView } from '../../ui/focus';
import { reportFailure, showSuccess } from '../../ui/toasts';
import { discardPrompt } from './actions';

const settling = (act: () => void) => () => {
  ignoreRepeatedClicks();
  act();
  focusView();
};

async function copy(text: string) {
  if (await copyText(text)) showSuccess('Copied the prompt.');
}

export function QueuedPrompts({ session }: { session: Session }) {
  const { id: sessionId, queue } = session;
  if (queue.length === 0) return null;
  const live = isLive(session);
  const paused = queue.filter((prompt) => prompt.paused);
  const sendAll = settling(() => reportFailure(api.queue.continue({ sessionId })));
  return (
    <ul aria-label="Queued prompts" data-queue className="max-h-37 shrink-0 divide-y overflow-y-auto border-t bg-panel">
      {queue.map((prompt) => {
        const { id, text, sent, heldBecause } = prompt;
        const release = settling(() => reportFailure(api.queue.release({ sessionId, id })));
        return (
          <li key={id} className="flex items-center gap-2.5 px-3.5 py-1.5">
            {heldBecause ? <CirclePause className="text-attention" /> : <Clock className="text-muted" />}
            <div className="min-w-0 flex-1">
              <p dir="auto" title={text.slice(0, 2000)} className="truncate">
                {text}
              </p>
              <p className={`text-sm ${heldBecause ? 'text-attention' : 'text-muted'}`}>
                {heldBecause ?? (sent ? 'Waiting for the agent to begin.' : 'Goes to the agent when it is idle.')}
                {heldBecause && !live && !session.expired && ' Resume to send it.'}
              </p>
            </div>
            {live && prompt === paused[0] && paused.length > 1 && (
              <Button onClick={sendAll}>Send all {paused.length}</Button>
            )}
            <IconButton icon={Copy} label="Copy the prompt" onClick={() => reportFailure(copy(text))} />
            <Button variant="quiet" disabled={sent} onClick={settling(() => discardPrompt(sessionId, prompt))}>
              Discard
            </Button>
            {live && heldBecause && <Button onClick={release}>Send now</Button>}
          </li>
        );
      })}
    </ul>
  );
}

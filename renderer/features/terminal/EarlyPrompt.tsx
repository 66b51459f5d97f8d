import { useEffect, useEffectEvent, useLayoutEffect, useRef, type KeyboardEvent } from 'react';
import { holdsAgent, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { setTypedText, typedText, useTypedText } from '../../lib/typed-text';
import { useNavigation } from '../../state/navigation';
import { focusView, OWN_KEYS, VIEW_FOCUS } from '../../ui/focus';
import { reportFailure } from '../../ui/toasts';
import { earlyPromptKey } from './early-prompt-key';
import { takeTypedAhead } from './type-ahead';

/** The session has no terminal to type in, but is to get one. */
function awaitsTerminal({ state, launches, setup }: Session): boolean {
  if (state === 'starting') return launches === 0 || setup?.status === 'running';
  return state === 'exited' && holdsAgent(setup);
}

/** An agent's own command works only when it is typed into the agent. */
const isCommand = ({ takesPrompts }: Session, text: string) => takesPrompts && /^[/!].*$/.test(text);

function queue(sessionId: string, text: string) {
  const key = earlyPromptKey(sessionId);
  const putBack = (error: unknown) => {
    setTypedText(key, [text, typedText(key)].filter(Boolean).join('\n'));
    throw error;
  };
  if (text.trim()) reportFailure(api.queue.add({ sessionId, text }).catch(putBack));
}

/** Moves an unfinished line to the agent's input, once that is there. Call it after the effect that attaches the terminal. */
export function useHandOver({ id, state, queue: prompts }: Session, type: ((text: string) => void) | null) {
  const key = earlyPromptKey(id);
  const [text] = useTypedText(key);
  // A first screen can ask for trust, where a letter is an answer. And text in the input would hold up the queue.
  const ready = state === 'idle' && prompts.every(({ paused }) => paused) && !/[\0-\x1f\x7f-\x9f]/.test(text);
  const handOver = useEffectEvent(() => {
    type?.(typedText(key));
    setTypedText(key);
  });
  const due = ready && !!type && text !== '';
  useEffect(() => {
    if (due) handOver();
  }, [due]);
}

interface Props {
  session: Session;
  hasKeyboard: boolean;
  focusTerminal: () => void;
}

/** Takes what is typed before the agent can. Enter queues it. */
export function EarlyPrompt({ session, hasKeyboard, focusTerminal }: Props) {
  const { id, state, setup } = session;
  const key = earlyPromptKey(id);
  const [text, setText] = useTypedText(key);
  const field = useRef<HTMLTextAreaElement>(null);
  const awaited = awaitsTerminal(session);
  const shown = awaited || text !== '';
  const blocked = state === 'blocked';

  // A first session is on screen before the move to it, which is when its keys are known to be for it.
  const moves = useNavigation((navigation) => navigation.moves);
  useLayoutEffect(() => {
    const lines = takeTypedAhead(id, null).split('\r');
    const rest = lines.pop()!;
    if (rest) setTypedText(earlyPromptKey(id), typedText(earlyPromptKey(id)) + rest);
    for (const line of lines) queue(id, line);
  }, [id, moves]);

  // The keyboard follows the field as it comes and goes, unless the user has taken it elsewhere.
  const follow = useEffectEvent(() => {
    field.current?.setSelectionRange(text.length, text.length);
    const { activeElement, body } = document;
    if (hasKeyboard && (activeElement === body || activeElement?.matches('.xterm *'))) focusView();
  });
  useLayoutEffect(() => follow(), [shown]);

  if (!shown) return null;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape' && !awaited) return focusTerminal();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    if (isCommand(session, text)) return;
    setText();
    queue(id, text);
  };
  const hint = isCommand(session, text)
    ? 'This command is typed into the agent once that is ready.'
    : 'Enter queues it, and it goes once the agent is ready.';
  return (
    <div
      // Most terminals are there in a moment, and the field should not flash by.
      className={`absolute inset-x-0 bottom-0 z-20 border-t bg-panel px-3.5 py-2 ${text || setup ? '' : 'animate-late'}`}
    >
      <textarea
        ref={field}
        {...OWN_KEYS}
        {...(hasKeyboard && !blocked && VIEW_FOCUS)}
        dir="auto"
        aria-label="Early prompt"
        placeholder="Type a prompt while the session starts"
        className="field field-sizing-content max-h-24 resize-none"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <p className={`mt-1 truncate text-sm ${blocked ? 'text-attention' : 'text-muted'}`}>
        {blocked ? 'The agent asks something first. Esc goes to the terminal, and this text stays.' : hint}
      </p>
    </div>
  );
}

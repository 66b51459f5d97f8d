import { onlineManager } from '@tanstack/react-query';
import { useEffectEvent, useLayoutEffect, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { setTypedText, typedText, useTypedText } from '../lib/typed-text';
import { startAtEnd } from './fields';
import { replayInput, TAB_KEY } from './replay-input';

const LIST_KEYS = new Set(['ArrowDown', 'ArrowUp', 'PageDown', 'PageUp', 'Enter']);

/**
 * Returns a field that takes the keyboard while a dialog's code loads, and replays what it took once the code is there.
 * The text is kept under `textKey`, which names the dialog's subject, so that it outlasts a failed load and a reload.
 */
export function useHeldInput(textKey: string, status: 'pending' | 'error' | 'success'): ReactElement {
  const listKeys = useRef<string[]>([]);
  useLayoutEffect(() => {
    const keys = listKeys.current.splice(0);
    const text = typedText(textKey);
    if (status !== 'success' || (!text && keys.length === 0)) return;
    // By the end of this commit, the dialog's first field has the keyboard.
    queueMicrotask(() => {
      setTypedText(textKey);
      replayInput(text, keys);
    });
  }, [status, textKey]);

  // Closing the placeholder drops the text, unless the loss of the engine closed it.
  const dropIfDismissed = useEffectEvent(() => {
    if (status === 'pending' && onlineManager.isOnline() && typedText(textKey)) setTypedText(textKey);
  });
  useLayoutEffect(() => () => dropIfDismissed(), []);

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    const { key, currentTarget, nativeEvent, repeat, shiftKey } = event;
    if (status !== 'pending' || nativeEvent.isComposing) return;
    // The Enter that opened the dialog may still be down.
    if (key === 'Enter' && repeat) return event.preventDefault();
    if (LIST_KEYS.has(key) && !currentTarget.value.includes('\n')) {
      listKeys.current.push(key);
      if (key !== 'Enter') event.preventDefault();
    } else if (key === 'Tab') {
      event.preventDefault();
      if (!shiftKey) document.execCommand('insertText', false, TAB_KEY);
    }
  };
  const onChange = (text: string) => {
    // A changed query starts at the top of the list again.
    if (!text.includes('\n')) listKeys.current = [];
  };
  return <HeldText textKey={textKey} onKeyDown={onKeyDown} onChange={onChange} />;
}

interface Props {
  textKey: string;
  onKeyDown: (event: KeyboardEvent<HTMLTextAreaElement>) => void;
  onChange: (text: string) => void;
}

function HeldText({ textKey, onKeyDown, onChange }: Props) {
  const [text, setText] = useTypedText(textKey);
  return (
    <textarea
      ref={startAtEnd}
      autoFocus
      data-holds-input
      dir="auto"
      aria-label="Typed so far"
      className={text ? 'field h-20 resize-none py-1.5' : 'sr-only'}
      value={text}
      onKeyDown={onKeyDown}
      onChange={({ target }) => {
        setText(target.value);
        onChange(target.value);
      }}
    />
  );
}

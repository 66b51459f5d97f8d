import { useQuery } from '@tanstack/react-query';
import { useLayoutEffect } from 'react';
import { chunkQuery, type LoadComponent } from '../lib/chunks';
import { setTypedText, typedText, useTypedText } from '../lib/typed-text';
import { Dialog } from './Dialog';
import { defineDialog, type DialogType } from './dialog-state';
import { isTextField } from './focus';

/**
 * A dialog whose code loads just after the window is drawn. If it is opened before that, or cannot load, a placeholder
 * takes what is typed and keeps it under `name` until the dialog is there.
 */
export function lazyDialog<Props extends object>(
  name: string,
  load: LoadComponent<Props>,
  options?: { allowsShortcuts: boolean },
): DialogType<Props> {
  const key = `dialog ${name}`;
  const query = chunkQuery(key, load, true);
  function LazyDialog(props: Props) {
    const { data: Loaded, isError } = useQuery(query);
    useLayoutEffect(() => {
      // By the end of this commit, the dialog's first field has the keyboard.
      if (Loaded && typedText(key)) queueMicrotask(() => handOver(key));
    }, [Loaded]);
    return Loaded ? <Loaded {...props} /> : <Placeholder textKey={key} failed={isError} />;
  }
  return defineDialog(LazyDialog, options);
}

/** An Enter is never passed on as a key, since it would confirm a dialog that the user has not seen. */
function handOver(key: string) {
  const field = document.activeElement;
  const text = typedText(key);
  setTypedText(key);
  if (!isTextField(field)) return;
  const fitting = field instanceof HTMLTextAreaElement ? text : text.replace(/\n+$/, '').replaceAll('\n', ' ');
  // Nothing else inserts text as typing does: over the selection, with an input event and an undo step.
  document.execCommand('insertText', false, fitting);
}

const RELOAD = { label: 'Reload', action: { mutate: () => location.reload(), isPending: false, error: null } };

function Placeholder({ textKey, failed }: { textKey: string; failed: boolean }) {
  const [text, setText] = useTypedText(textKey);
  return (
    <Dialog
      title={failed ? 'Could not load this dialog' : 'Opening…'}
      description={
        failed && 'The engine may have stopped, or been upgraded. Reload and open it again. What you typed is kept.'
      }
      submit={failed ? RELOAD : undefined}
      onCancel={() => setText()}
    >
      <textarea
        autoFocus
        dir="auto"
        aria-label="Typed so far"
        className={text ? 'field h-20 resize-none py-1.5' : 'sr-only'}
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={(event) => setText(event.target.value)}
      />
    </Dialog>
  );
}

import { indentWithTab, invertedEffects, isolateHistory } from '@codemirror/commands';
import { diff } from '@codemirror/merge';
import { Annotation, EditorState, StateEffect, Transaction, type Extension } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { MAX_EDIT_BYTES, TOO_LARGE } from '../../../shared/files';
import { reading, typing } from '../../ui/code-editor/extensions';
import { reportFailure, showError } from '../../ui/toasts';
import { bufferOf, edit, save, textOf, useBuffers, type FileId } from './buffers';

const followed = Annotation.define<boolean>();
/** The version of the file that the text rests on changes. Undoing that must bring the old one back with the old text. */
const rebased = StateEffect.define<{ from: string; to: string }>();
const rebasesOf = ({ effects }: Transaction) => effects.flatMap((effect) => (effect.is(rebased) ? effect.value : []));

export const editing = (id: FileId, label: string): Extension => [
  reading(label),
  typing(id.path, textOf(bufferOf(id))),
  invertedEffects.of((change) => rebasesOf(change).map(({ from, to }) => rebased.of({ from: to, to: from }))),
  EditorState.changeFilter.of(({ newDoc }) => newDoc.length <= MAX_EDIT_BYTES || (showError(TOO_LARGE), false)),
  keymap.of([{ key: 'Mod-s', run: () => (reportFailure(save(id)), true) }, indentWithTab]),
];

const shownText = new WeakMap<EditorView, string>();

/** Passes what the user types on to the file's buffer. */
export const reportEdits = (id: FileId): Extension =>
  EditorView.updateListener.of(({ view, state, transactions }) => {
    if (!transactions.some((each) => each.docChanged && !each.annotation(followed))) return;
    const text = state.doc.toString();
    shownText.set(view, text);
    edit(id, text, transactions.flatMap(rebasesOf).at(-1)?.to);
  });

/**
 * Shows each change of the buffer at once, without waiting for React: a key pressed on older text would otherwise
 * pass for an edit of the newer version. Returns a function that stops it.
 */
export function followBuffer(view: EditorView, id: FileId): () => void {
  shownText.set(view, view.state.doc.toString());
  let base = bufferOf(id).draft?.base;
  const follow = () => {
    const buffer = bufferOf(id);
    // Dropping one's edits can be undone. Someone else's write cannot, or Undo and Save would silently revert it.
    const step = base || buffer.draft ? isolateHistory.of('full') : Transaction.addToHistory.of(false);
    const effects = base && !buffer.draft && buffer.disk ? rebased.of({ from: base, to: buffer.disk.version }) : [];
    base = buffer.draft?.base;
    const [before, text] = [shownText.get(view)!, textOf(buffer)];
    if (text === before || !(buffer.draft ?? buffer.disk?.kind === 'text')) return;
    shownText.set(view, text);
    // The smallest change keeps the cursor and the scroll position.
    const changes = diff(before, text, { scanLimit: 500, timeout: 100 }).map(({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: text.slice(fromB, toB),
    }));
    view.dispatch({ changes, effects, annotations: [followed.of(true), step] });
  };
  follow();
  return useBuffers.subscribe(follow);
}

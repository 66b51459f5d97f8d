import { EditorState, type StateEffect } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { useEffect, useLayoutEffect, useRef } from 'react';
import { colour } from '../../ui/code-editor/extensions';
import { bufferOf, keyOf, textOf, type FileId } from './buffers';
import { editing, followBuffer, reportEdits } from './editing';
import { useOpenFiles } from './open';

const REMEMBERED = 20;

/** The undo history, cursor and scroll position of the files last shown, oldest first. */
const earlier = new Map<string, { state: EditorState; scrollTo?: StateEffect<unknown> }>();

interface Props extends FileId {
  onView: (view: EditorView | null) => void;
}

export function Editor({ sessionId, path, onView }: Props) {
  const viewRef = useRef<EditorView>(null);
  const parent = useRef<HTMLDivElement>(null);
  const line = useOpenFiles((openFiles) => openFiles[sessionId]?.line);

  useLayoutEffect(() => {
    const id = { sessionId, path };
    const { state, scrollTo } = earlier.get(keyOf(id)) ?? {
      state: EditorState.create({ doc: textOf(bufferOf(id)), extensions: [editing(id, path), reportEdits(id)] }),
    };
    const view = (viewRef.current = new EditorView({ state, scrollTo, parent: parent.current! }));
    onView(view);
    const stop = followBuffer(view, id);
    void colour(view, path);
    return () => {
      stop();
      earlier.delete(keyOf(id));
      earlier.set(keyOf(id), { state: view.state, scrollTo: view.scrollSnapshot() });
      if (earlier.size > REMEMBERED) earlier.delete(earlier.keys().next().value!);
      view.destroy();
      onView(null);
    };
  }, [sessionId, path, onView]);

  useEffect(() => {
    const view = viewRef.current;
    if (line === undefined || !view) return;
    const { from } = view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines)));
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    useOpenFiles.setState({ [sessionId]: { path } });
  }, [sessionId, path, line]);

  return <div ref={parent} className="@container h-full" />;
}

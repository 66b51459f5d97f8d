import { MergeView } from '@codemirror/merge';
import { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { colour, reading } from '../../ui/code-editor/extensions';
import { bufferOf, textOf, type FileId } from './buffers';
import { editing, followBuffer, reportEdits } from './editing';

interface Props extends FileId {
  other: string;
  otherTitle: string;
  title: string;
  /** The buttons. */
  children: ReactNode;
}

/** Another version of a file beside the editor's, which the user can still edit or copy changes into. */
export function SideBySide({ sessionId, path, other, otherTitle, title, children }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const id = { sessionId, path };
    const view = new MergeView({
      parent: parent.current!,
      a: { doc: other, extensions: [reading(otherTitle), EditorState.readOnly.of(true), EditorView.lineWrapping] },
      b: { doc: textOf(bufferOf(id)), extensions: [editing(id, title), reportEdits(id), EditorView.lineWrapping] },
      revertControls: 'a-to-b',
      renderRevertControl: () =>
        Object.assign(document.createElement('button'), { textContent: '→', title: 'Copy this into yours' }),
      collapseUnchanged: {},
    });
    const stop = followBuffer(view.b, id);
    for (const side of [view.a, view.b]) void colour(side, path);
    view.b.focus();
    return () => {
      stop();
      view.destroy();
    };
  }, [sessionId, path, other, otherTitle, title]);

  return (
    <section aria-label="Both versions" className="absolute inset-0 isolate flex flex-col bg-background">
      <div className="flex shrink-0 justify-end gap-2 bg-panel px-2.5 pt-2">{children}</div>
      <div className="grid shrink-0 grid-cols-2 border-b bg-panel py-1.5 font-medium *:truncate *:px-3.5">
        <h3>{otherTitle}</h3>
        <h3>{title}</h3>
      </div>
      <div ref={parent} className="min-h-0 flex-1 overflow-y-auto" />
    </section>
  );
}

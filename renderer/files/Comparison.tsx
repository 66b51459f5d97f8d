import { MergeView } from '@codemirror/merge';
import { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { useLayoutEffect, useRef } from 'react';
import type { DiskFile } from '../../shared/files';
import { Button } from '../ui/Button';
import { attempt } from '../ui/toasts';
import { bufferOf, discard, diskText, save, stopComparing, textOf, type FileId } from './buffers';
import { colour, editing, followBuffer, reading, reportEdits } from './editing';

/** The disk's version beside the user's, which they can still edit or copy changes into. */
export function Comparison({ sessionId, path, disk }: FileId & { disk: DiskFile }) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const id = { sessionId, path };
    const view = new MergeView({
      parent: parent.current!,
      a: {
        doc: diskText(disk),
        extensions: [reading('On disk'), EditorState.readOnly.of(true), EditorView.lineWrapping],
      },
      b: { doc: textOf(bufferOf(id)), extensions: [editing(id, 'Yours'), reportEdits(id), EditorView.lineWrapping] },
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
  }, [sessionId, path, disk]);

  const id = { sessionId, path };
  const gone = disk.kind === 'missing';
  return (
    <section aria-label="Both versions" className="absolute inset-0 isolate flex flex-col bg-background">
      <div className="flex shrink-0 justify-end gap-2 bg-panel px-2.5 pt-2">
        <Button variant="quiet" onClick={() => stopComparing(id)}>
          Not now
        </Button>
        <Button onClick={() => discard(id)}>Drop my edits</Button>
        <Button onClick={() => attempt(save(id, disk))}>{gone ? 'Save it again' : 'Overwrite with mine'}</Button>
      </div>
      <div className="grid shrink-0 grid-cols-2 border-b bg-panel py-1.5 font-medium *:px-3.5">
        <h3>{gone ? 'Deleted on disk' : 'On disk'}</h3>
        <h3>Yours</h3>
      </div>
      <div ref={parent} className="min-h-0 flex-1 overflow-y-auto" />
    </section>
  );
}

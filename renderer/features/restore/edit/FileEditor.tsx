import { Compartment, Prec } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { useStore } from 'zustand';
import type { ConflictedFile } from '../../../../shared/snapshots';
import { useEditorFont } from '../../../engine/preferences';
import { colour, reading, typing } from '../../../ui/code-editor/extensions';
import { ConflictBar, SideLines } from './ConflictBar';
import { chooseSide, draftField, sideAt, startDraft, textOf } from './draft';
import { SIDES, type Edits, type FileViewProps } from './edits';
import { authorMarks, authorName, conflictMarks } from './marks';

const bars = new Compartment();

// The dialog takes this key as its submit.
const noBlankLine = Prec.high(keymap.of([{ key: 'Mod-Enter', run: () => true }]));

const firstState = (file: ConflictedFile) =>
  startDraft(file, (text) => [
    reading(`Result for ${file.path}`),
    typing(file.path, text),
    authorMarks,
    bars.of([]),
    noBlankLine,
  ]);

function keep(edits: Edits, id: string, { state }: EditorView, changed: boolean) {
  edits.setState(({ files, touched }) => ({
    files: { ...files, [id]: { editor: state, text: () => textOf(state) } },
    touched: touched || changed,
  }));
}

/** One conflicted file, to edit freely. It needs a `key`, since it stays with its first file. */
export function FileEditor({ file, conflicts, target, edits }: FileViewProps & { file: ConflictedFile }) {
  const parent = useRef<HTMLDivElement>(null);
  const viewRef = useRef<EditorView>(null);
  const state = useStore(edits, ({ files }) => files[file.id]?.editor);
  const [hosts] = useState(() =>
    file.parts.filter((part) => 'conflict' in part).map(() => document.createElement('div')),
  );

  useLayoutEffect(() => {
    const view = (viewRef.current = new EditorView({
      parent: parent.current!,
      state: edits.getState().files[file.id]?.editor ?? firstState(file),
      dispatchTransactions(transactions) {
        view.update(transactions);
        keep(
          edits,
          file.id,
          view,
          transactions.some(({ docChanged }) => docChanged),
        );
      },
    }));
    view.dispatch({ effects: bars.reconfigure(conflictMarks(hosts)) });
    // An Esc that closes the search, or drops a selection, is not for the dialog.
    view.dom.addEventListener(
      'keydown',
      (event) => event.key === 'Escape' && event.defaultPrevented && event.stopPropagation(),
    );
    const resizing = new ResizeObserver(() => view.requestMeasure());
    for (const host of hosts) resizing.observe(host);
    void colour(view, file.path);
    return () => {
      resizing.disconnect();
      view.destroy();
    };
  }, [file, edits, hosts]);

  useEffect(() => {
    const view = viewRef.current!;
    const region = view.state.field(draftField).regions.find(({ id }) => id === target.id);
    if (!region) return;
    const { from } = region;
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    view.focus();
  }, [target]);

  return (
    <div ref={parent} className="h-full" style={useEditorFont()}>
      {state?.field(draftField).regions.map((region, index) => {
        const side = sideAt(state, region);
        return createPortal(
          <ConflictBar
            conflicts={conflicts}
            id={region.id}
            current={region.id === target.id}
            side={side}
            onChoose={(chosen) => {
              const view = viewRef.current!;
              if (chosen !== side) view.dispatch(chooseSide(view.state, index, chosen));
              view.focus();
            }}
          >
            {SIDES.filter((each) => each !== side).map((other) => (
              <SideLines
                key={other}
                side={other}
                lines={region.sides[other].lines.map(({ text, by }) => ({ text, author: authorName(by) }))}
              />
            ))}
            {region.from === region.to && (
              <p className="border-t px-2.5 py-1 text-muted">The result has no lines here.</p>
            )}
          </ConflictBar>,
          hosts[index]!,
          region.id,
        );
      })}
    </div>
  );
}

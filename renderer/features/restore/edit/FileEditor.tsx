import { Compartment, Prec, type EditorState } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import type { ConflictedFile } from '../../../../shared/snapshots';
import { useEditorFont } from '../../../engine/preferences';
import { colour, reading, typing } from '../../../ui/code-editor/extensions';
import { ConflictBar, SideLines } from './ConflictBar';
import { chooseSide, draftField, sideAt, startDraft, type Draft } from './draft';
import { keepEdit, keyOf, SIDES, useFileEdits, type FileViewProps } from './edits';
import { authorMarks, authorName, conflictMarks } from './marks';

const bars = new Compartment();

// The dialog takes this key as its submit.
const noBlankLine = Prec.high(keymap.of([{ key: 'Mod-Enter', run: () => true }]));

/** The last state of each draft, so that its history outlasts a look at another file or at the preview. */
const states = new WeakMap<Draft, EditorState>();

const stateOf = (file: ConflictedFile, draft: Draft | undefined) =>
  (draft && states.get(draft)) ??
  startDraft(
    file,
    (text) => [reading(`Result for ${file.path}`), typing(file.path, text), authorMarks, bars.of([]), noBlankLine],
    draft,
  );

interface Props extends FileViewProps {
  file: ConflictedFile;
  scope: string;
}

/** One conflicted file, to edit freely. It needs a `key`, since it stays with its first file. */
export function FileEditor(props: Props) {
  const key = keyOf(props.file);
  // A draft that was not typed here, such as that of a tab that has just closed, needs a new view.
  const [views, setViews] = useState(0);
  const isTyping = useRef(false);
  useLayoutEffect(() => useFileEdits.follow(key, () => isTyping.current || setViews((n) => n + 1)), [key]);
  const onChange = (draft: Draft) => {
    isTyping.current = true;
    keepEdit(props.scope, props.file, draft);
    isTyping.current = false;
  };
  return <DraftEditor key={views} {...props} draft={useFileEdits.getState()[key]?.draft} onChange={onChange} />;
}

type DraftProps = Props & { draft: Draft | undefined; onChange: (draft: Draft) => void };

function DraftEditor({ file, conflicts, target, draft, onChange }: DraftProps) {
  const parent = useRef<HTMLDivElement>(null);
  const viewRef = useRef<EditorView>(null);
  const [first] = useState(() => stateOf(file, draft));
  const [state, setState] = useState(first);
  const changed = useEffectEvent(onChange);
  const [hosts] = useState(() =>
    file.parts.filter((part) => 'conflict' in part).map(() => document.createElement('div')),
  );

  useLayoutEffect(() => {
    const view = (viewRef.current = new EditorView({
      parent: parent.current!,
      state: first,
      dispatchTransactions(transactions) {
        view.update(transactions);
        const latest = view.state.field(draftField);
        states.set(latest, view.state);
        setState(view.state);
        if (latest !== transactions[0]?.startState.field(draftField)) changed(latest);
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
  }, [file, first, hosts]);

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
      {state.field(draftField).regions.map((region, index) => {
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

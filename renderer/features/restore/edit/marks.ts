import type { Range } from '@codemirror/state';
import { Decoration, EditorView, gutter, GutterMarker, WidgetType } from '@codemirror/view';
import { sourceList } from '../../../../shared/words';
import { color, tint } from '../../../ui/code-editor/theme';
import { draftField, type Line } from './draft';

/** In a word or two, for a gutter. */
export function authorName(by: Line['by']): string {
  if (by === null || by === 'you') return by ?? '';
  return { turn: `turn ${by.n}`, restore: `restore ${by.n}`, outside: 'outside', incoming: 'pulled in' }[by.kind];
}

class AuthorMarker extends GutterMarker {
  constructor(private readonly by: NonNullable<Line['by']>) {
    super();
  }
  override eq(other: AuthorMarker) {
    return other.by === this.by;
  }
  override toDOM() {
    const { by } = this;
    return Object.assign(document.createElement('span'), {
      textContent: authorName(by),
      title: by === 'you' ? 'Written by you' : `From ${sourceList([by])}`,
      className: by === 'you' ? 'text-accent' : '',
    });
  }
}

const authors = gutter({
  class: 'cm-authors',
  lineMarker({ state }, { from }) {
    const { number, length } = state.doc.lineAt(from);
    const by = state.field(draftField).lines[number - 1]?.by;
    return by && (length > 0 || number < state.doc.lines) ? new AuthorMarker(by) : null;
  },
  lineMarkerChange: ({ docChanged }) => docChanged,
});

/** Holds an element that React draws into. */
class Host extends WidgetType {
  constructor(private readonly element: HTMLElement) {
    super();
  }
  override eq(other: Host) {
    return other.element === this.element;
  }
  override toDOM() {
    return this.element;
  }
  override get estimatedHeight() {
    return 80;
  }
}

const inConflict = Decoration.line({ class: 'cm-conflict' });

/** Highlights each conflict, and puts its element of `bars` above it. */
export const conflictMarks = (bars: HTMLElement[]) =>
  EditorView.decorations.compute([draftField], (state) => {
    const marks: Range<Decoration>[] = [];
    for (const [index, { from, to }] of state.field(draftField).regions.entries()) {
      const widget = new Host(bars[index]!);
      marks.push(
        Decoration.widget({ widget, block: true, side: index - bars.length }).range(state.doc.lineAt(from).from),
      );
      for (let at = from; at < to; at = state.doc.lineAt(at).to + 1)
        marks.push(inConflict.range(state.doc.lineAt(at).from));
    }
    return Decoration.set(marks, true);
  });

export const authorMarks = [
  authors,
  EditorView.theme({
    '.cm-authors': { minWidth: '72px', fontFamily: 'var(--font-sans)', fontSize: '11px' },
    '.cm-authors .cm-gutterElement': { paddingRight: '8px', lineHeight: 'calc(var(--editor-size) * 1.55)' },
    '.cm-line.cm-conflict': { background: tint('attention', 12), boxShadow: `inset 2px 0 ${color('attention')}` },
  }),
];

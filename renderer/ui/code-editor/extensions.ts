import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit, LanguageDescription } from '@codemirror/language';
import { languages } from '@codemirror/language-data';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, type Extension } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { editorTheme } from './theme';

const language = new Compartment();

export const reading = (label: string): Extension => [
  editorTheme,
  language.of([]),
  lineNumbers(),
  highlightSpecialChars(),
  drawSelection(),
  // A lone CR stays the character that it is.
  EditorState.lineSeparator.of('\n'),
  EditorView.contentAttributes.of({ 'aria-label': label }),
];

/** What an editor adds to `reading`. It indents as `text` does. */
export const typing = (path: string, text: string): Extension => [
  history(),
  /\.(md|mdx|txt|rst)$/i.test(path) ? EditorView.lineWrapping : [],
  indentOnInput(),
  indentUnit.of(/^(\t| {2,4})(?=[^\s*])/m.exec(text)?.[1] ?? '  '),
  bracketMatching(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSelectionMatches(),
  search({ top: true }),
  EditorState.allowMultipleSelections.of(true),
  EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll('\r\n', '\n')),
  keymap.of([...searchKeymap, ...historyKeymap, ...defaultKeymap]),
];

export async function colour(view: EditorView, path: string) {
  const found = LanguageDescription.matchFilename(languages, path.slice(path.lastIndexOf('/') + 1));
  if (found) view.dispatch({ effects: language.reconfigure(await found.load()) });
}

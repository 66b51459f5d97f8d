import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

export const color = (name: string) => `var(--color-${name})`;
export const tint = (name: string, percent: number) => `color-mix(in srgb, ${color(name)} ${percent}%, transparent)`;

/** Close to the review desk's colours, and strong enough to read on a changed word. */
const ink = (light: string, dark: string) => ({ color: `light-dark(${light}, ${dark})` });

const syntax = HighlightStyle.define([
  { tag: [tags.keyword, tags.deleted], ...ink('#9c1420', '#ffaba3') },
  { tag: [tags.string, tags.regexp, tags.url], ...ink('#0a3069', '#a5d6ff') },
  { tag: [tags.literal, tags.atom, tags.escape, tags.attributeName, tags.monospace], ...ink('#044aa0', '#8cc8ff') },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], ...ink('#5a2ca0', '#dcbbff') },
  { tag: [tags.typeName, tags.className, tags.namespace], ...ink('#853000', '#ffb470') },
  { tag: [tags.tagName, tags.inserted, tags.definition(tags.propertyName)], ...ink('#0f5a25', '#7ee787') },
  { tag: [tags.comment, tags.meta], ...ink('#4b505a', '#b9bdc5') },
  { tag: tags.heading, fontWeight: '600', ...ink('#044aa0', '#8cc8ff') },
  { tag: tags.strong, fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
]);

const control = {
  border: `1px solid ${color('edge')}`,
  borderRadius: '6px',
  fontSize: '12px',
};

const frame = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--editor-size)' },
  '&.cm-focused, .cm-content:focus-visible': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--editor-font)', lineHeight: '1.55', fontVariantLigatures: 'none' },
  '.cm-gutters': { background: color('background'), color: color('muted'), border: 'none' },
  '.cm-lineNumbers .cm-gutterElement': { padding: '0 10px 0 14px' },
  '.cm-activeLine': { background: tint('text', 4) },
  '.cm-activeLineGutter': { background: 'none', color: color('text') },
  '.cm-cursor': { borderColor: color('text') },
  '.cm-selectionBackground': { background: `${tint('accent', 28)} !important` },
  '.cm-searchMatch, .cm-selectionMatch': { background: tint('attention', 22) },
  '.cm-searchMatch-selected': { outline: `1px solid ${color('attention')}` },
  '.cm-specialChar': { color: color('removed') },
  '.cm-panels': { background: color('panel'), color: color('text'), borderColor: color('line'), zIndex: '1' },
  '.cm-panel.cm-search [name=close]': { padding: '2px 6px' },
  '.cm-panel input[type=checkbox]': { verticalAlign: 'middle', accentColor: color('accent') },
  '.cm-textfield': { ...control, background: color('background') },
  '.cm-button, .cm-button:active': { ...control, background: color('raised') },
  '.cm-collapsedLines': { background: color('panel'), color: color('muted') },
  '&.cm-merge-a .cm-changedLine': { background: tint('removed-tint', 12) },
  '&.cm-merge-b .cm-changedLine': { background: tint('added-tint', 12) },
  '&.cm-merge-a .cm-changedText': { background: tint('removed-tint', 25) },
  '&.cm-merge-b .cm-changedText': { background: tint('added-tint', 25) },
});

export const editorTheme = [frame, syntaxHighlighting(syntax)];

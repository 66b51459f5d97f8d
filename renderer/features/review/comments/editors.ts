import { useMemo } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { Comment } from '../../../../shared/review';
import type { FileChange } from '../../../../shared/snapshots';
import { typedStore } from '../../../lib/typed-text';
import { useReview } from '../store/review';

type Version = Pick<Comment, 'path' | 'blob' | 'side'>;
export type LineRange = Version & Pick<Comment, 'startLine' | 'endLine'>;

/** A comment that is being written. One that edits a saved comment has its id. */
interface Editor extends LineRange {
  id: string;
  sessionId: string;
}

/** What shows on a range of lines: a saved comment, an editor, or an editor on a saved comment. */
export interface ShownComment extends LineRange {
  id: string;
  saved: Comment | undefined;
  editing: boolean;
}

interface Pointing {
  /** The editor that is yet to take the keyboard. */
  wantsFocus: string | null;
  /** The lines under a drag along the line numbers. */
  pick: (LineRange & { anchor: number }) | null;
}

export const usePointing = create<Pointing>(() => ({ wantsFocus: null, pick: null }));

/** Half-written comments live here and not in their fields, so that no scroll, reload or closed window loses them. */
const useUnsaved = typedStore<{ editor: Editor; text: string }>('comments');

/** Version 0.1.0 kept them in the browser. */
function migrateStoredEditors() {
  const stored = localStorage.getItem('turnwise.editors');
  if (!stored) return;
  const { editors, texts } = (JSON.parse(stored) as { state: { editors: Editor[]; texts: Record<string, string> } })
    .state;
  for (const editor of editors) useUnsaved.setState({ [editor.id]: { editor, text: texts[editor.id] ?? '' } });
  localStorage.removeItem('turnwise.editors');
}

migrateStoredEditors();

const editorsAmong = (unsaved = useUnsaved.getState()) => Object.values(unsaved).flatMap((one) => one?.editor ?? []);
const textOf = (id: string) => useUnsaved.getState()[id]?.text ?? '';

/** Typing leaves these as they are, so it redraws no diff. */
export const useEditors = () => useUnsaved(useShallow(editorsAmong));
export const useText = (id: string) => useUnsaved((unsaved) => unsaved[id]?.text ?? '');

export const versionOf = (change: FileChange, side: Version['side']): Version => ({
  path: side === 'before' ? (change.oldPath ?? change.path) : change.path,
  blob: change[side]?.blob ?? '',
  side,
});

const isSame = (a: Version, b: Version) => a.blob !== '' && a.blob === b.blob && a.path === b.path;

/** The side of a change that shows a version. What one turn left is what the next one found. */
export const sideOf = (change: FileChange, version: Version) =>
  (['after', 'before'] as const).find((side) => isSame(versionOf(change, side), version));

/** A pull request can have changed the file before the session began. */
export const isOnUnchangedFile = ({ saved, path, blob }: ShownComment, changes: FileChange[]) =>
  !!saved?.finding?.onForge && !!blob && !changes.some((change) => change.path === path || change.oldPath === path);

const lineRangeOf = ({ path, blob, side, startLine, endLine }: LineRange): LineRange => ({
  path,
  blob,
  side,
  startLine,
  endLine,
});

/** Closes the editors that hold nothing, and returns the id of the one that it opens. */
export function openEditor(sessionId: string, range: LineRange, id: string = crypto.randomUUID(), text = ''): string {
  for (const other of editorsAmong()) if (!textOf(other.id).trim()) closeEditor(other.id);
  usePointing.setState({ wantsFocus: id });
  useUnsaved.setState({ [id]: { editor: { ...lineRangeOf(range), id, sessionId }, text } });
  return id;
}

export function setText(id: string, text: string) {
  const unsaved = useUnsaved.getState()[id];
  if (unsaved) useUnsaved.setState({ [id]: { ...unsaved, text } });
}

export const closeEditor = (id: string) => useUnsaved.setState({ [id]: undefined });

/** A press on a line number. With `extend`, it stretches the newest unsaved comment on that version to the line. */
export function startPick(sessionId: string, version: Version, line: number, extend: boolean) {
  const isNew = ({ id }: Editor) => !useReview.getState().comments.some((comment) => comment.id === id);
  const stretched = extend ? editorsAmong().findLast((editor) => isSame(editor, version) && isNew(editor)) : undefined;
  const anchor = stretched ? (line < stretched.startLine ? stretched.endLine : stretched.startLine) : line;
  usePointing.setState({ pick: { ...version, anchor, startLine: anchor, endLine: anchor } });
  extendPick(version, line);

  const finish = () => {
    const { pick } = usePointing.getState();
    usePointing.setState({ pick: null });
    if (pick) openEditor(sessionId, pick, stretched?.id, stretched && textOf(stretched.id));
  };
  addEventListener('mouseup', finish, { once: true });
}

export function extendPick(version: Version, line: number) {
  const { pick } = usePointing.getState();
  if (!pick || !isSame(pick, version)) return;
  usePointing.setState({
    pick: { ...pick, startLine: Math.min(pick.anchor, line), endLine: Math.max(pick.anchor, line) },
  });
}

export function useShownComments(sessionId: string): ShownComment[] {
  const savedComments = useReview((review) => review.comments);
  const editors = useEditors();
  return useMemo(() => {
    const open = editors.filter((editor) => editor.sessionId === sessionId);
    const unsaved = open.filter(({ id }) => !savedComments.some((comment) => comment.id === id));
    return [
      ...savedComments.map((saved) => ({
        ...lineRangeOf(saved),
        id: saved.id,
        saved,
        editing: open.some(({ id }) => id === saved.id),
      })),
      ...unsaved.map((editor) => ({ ...lineRangeOf(editor), id: editor.id, saved: undefined, editing: true })),
    ];
  }, [sessionId, savedComments, editors]);
}

export const linesLabel = ({ side, startLine, endLine }: LineRange) =>
  `${side === 'before' ? 'old ' : ''}${startLine === endLine ? `line ${startLine}` : `lines ${startLine}–${endLine}`}`;

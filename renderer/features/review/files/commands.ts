import {
  ArrowDown,
  ArrowUp,
  Check,
  ChevronsDown,
  ChevronsUp,
  Columns2,
  FoldVertical,
  ListFilter,
  MessageSquarePlus,
  Pencil,
  Undo2,
  UnfoldVertical,
} from 'lucide-react';
import type { FileChange, Hunk } from '../../../../shared/snapshots';
import { currentWorkspace, openSessions } from '../../../engine/workspace';
import { DESK_KEYS as KEYS } from '../../../lib/keys';
import { available, type Command } from '../../../ui/command';
import { showError } from '../../../ui/toasts';
import { showFile } from '../../files';
import { openEditor, versionOf } from '../comments/editors';
import { readDiff, runOf } from '../../diffs';
import type { DiffScope } from '../store/diff-context';
import { filterByFile, isFoldedNow, moveTo, openLines, setFolded, toggleViewed, useReading } from '../store/reading';
import { setDiffLayout, useReview } from '../store/review';
import { currentFile, currentHunk, inOrder, stepFile, stepHunk } from './moves';

/** What can be done to the files on screen, and to the one under the cursor. */
export function fileCommands({ sessionId, undo }: DiffScope, files: FileChange[]): Command[] {
  if (files.length === 0) return [];
  const onFile = (act: (file: FileChange) => void) => () => inOrder(() => act(currentFile(files)!));
  const onHunk = (act: (file: FileChange, hunk: Hunk) => unknown) => () =>
    inOrder(async () => {
      const found = await currentHunk(sessionId, files);
      if (found) await act(found.file, found.hunk);
      else showError('This file has no changed lines on show.');
    });

  const comment = (file: FileChange, hunk: Hunk) => {
    const side = hunk.newLines > 0 ? 'after' : 'before';
    const { start, lines } = runOf(hunk, side);
    const id = openEditor(sessionId, { ...versionOf(file, side), startLine: start + 1, endLine: start + lines });
    moveTo({ path: file.path, hunk: useReading.getState().cursor?.hunk, comment: id });
  };
  const undoHunk = async (file: FileChange, hunk: Hunk) => {
    if (!file.before || !file.after) return undo?.(file.path);
    const diff = await readDiff(sessionId, file);
    if (diff.kind === 'text' && diff.byteHunks) undo?.(file.path, hunk);
    else showError('A file in UTF-16, or one whose encoding has changed, can only be undone whole.');
  };
  const markViewed = (file: FileChange) => {
    toggleViewed(sessionId, file);
    moveTo({ path: file.path });
    if (isFoldedNow(file)) stepFile(files, 1);
  };
  const fold = (file: FileChange) => {
    setFolded(file, !isFoldedNow(file));
    moveTo({ path: file.path });
  };
  const showWhole = (file: FileChange) => {
    setFolded(file, false);
    openLines(file, 0, Infinity);
  };
  const narrow = (file: FileChange) => filterByFile(useReading.getState().onlyFile ? null : file);
  const switchLayout = () => setDiffLayout(useReview.getState().diffLayout === 'split' ? 'unified' : 'split');

  const open = openSessions(currentWorkspace()).some(({ id }) => id === sessionId);

  return available([
    { title: 'Next file', icon: ChevronsDown, key: KEYS.nextFile, run: () => inOrder(() => stepFile(files, 1)) },
    { title: 'Previous file', icon: ChevronsUp, key: KEYS.previousFile, run: () => inOrder(() => stepFile(files, -1)) },
    {
      title: 'Next hunk',
      icon: ArrowDown,
      key: KEYS.nextHunk,
      run: () => inOrder(() => stepHunk(sessionId, files, 1)),
    },
    {
      title: 'Previous hunk',
      icon: ArrowUp,
      key: KEYS.previousHunk,
      run: () => inOrder(() => stepHunk(sessionId, files, -1)),
    },
    { title: 'Comment on this hunk', icon: MessageSquarePlus, key: KEYS.comment, run: onHunk(comment) },
    { title: 'Mark or unmark this file as viewed', icon: Check, key: KEYS.viewed, run: onFile(markViewed) },
    { title: 'Fold or unfold this file', icon: FoldVertical, key: KEYS.fold, run: onFile(fold) },
    { title: 'Show all lines of this file', icon: UnfoldVertical, key: KEYS.wholeFile, run: onFile(showWhole) },
    { title: 'Filter turns by this file, or stop', icon: ListFilter, key: KEYS.onlyFile, run: onFile(narrow) },
    { title: 'Switch between unified and split view', icon: Columns2, key: KEYS.layout, run: switchLayout },
    open && {
      title: 'Edit this file',
      icon: Pencil,
      key: KEYS.editFile,
      run: onFile(({ path }) => showFile(sessionId, path)),
    },
    !!undo && {
      title: 'Undo this hunk…',
      icon: Undo2,
      key: KEYS.undoHunk,
      run: onHunk(undoHunk),
    },
    !!undo && { title: 'Undo this file…', icon: Undo2, key: KEYS.undoFile, run: onFile(({ path }) => undo(path)) },
  ]);
}

import { create } from 'zustand';
import type { FileChange } from '../../../../shared/snapshots';
import { api } from '../../../engine/connection';
import { useNavigation } from '../../../state/navigation';
import { reportFailure } from '../../../ui/toasts';
import { setViewed, useReview } from './review';

/** Where the reader is: on a file, or within it on a hunk or at a comment. */
export interface Cursor {
  path: string;
  hunk?: number;
  comment?: string;
  /** The cursor has followed the scrolling, and so must not scroll. */
  passive?: boolean;
}

interface Reading {
  cursor: Cursor | null;
  /** By a change's key, where the reader has overruled the default. */
  folded: Record<string, boolean>;
  /** By a change's key, the unchanged lines that the reader has opened, as ranges of the newer version. */
  opened: Record<string, [start: number, end: number][]>;
  /** The names of the one file that the desk is narrowed to, the newest first. */
  onlyFile: string[] | null;
}

const FRESH = { cursor: null, folded: {}, opened: {} };

/** Kept outside the cards, which are dropped when they scroll out of view. */
export const useReading = create<Reading>(() => ({ ...FRESH, onlyFile: null }));

useNavigation.subscribe((now, before) => {
  if (now.sessionId !== before.sessionId || now.view !== before.view) useReading.setState({ ...FRESH, onlyFile: null });
  else if (now.selection !== before.selection) useReading.setState(FRESH);
});

/** A change's key holds both blobs, so whatever is kept under it lapses when the file changes again. */
export const keyOf = ({ path, before, after }: FileChange) => `${before?.blob ?? ''}:${after?.blob ?? ''}:${path}`;

export const isLockFile = (path: string) =>
  /(\.lock[b]?|\.lockfile|[.-]lock\.(json|ya?ml|hcl)|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/.test(
    path,
  );

export function isFolded(change: FileChange, folded: Reading['folded'], viewed: ReadonlySet<string>): boolean {
  const key = keyOf(change);
  return folded[key] ?? (viewed.has(key) || isLockFile(change.path));
}

export const isFoldedNow = (change: FileChange) =>
  isFolded(change, useReading.getState().folded, useReview.getState().viewed);

export const moveTo = (cursor: Cursor) => useReading.setState({ cursor });

export const setFolded = (change: FileChange, folded: boolean) =>
  useReading.setState((reading) => ({ folded: { ...reading.folded, [keyOf(change)]: folded } }));

export function toggleViewed(sessionId: string, change: FileChange) {
  const viewed = !useReview.getState().viewed.has(keyOf(change));
  setViewed(sessionId, keyOf(change), viewed);
  setFolded(change, viewed);
}

export function openLines(change: FileChange, start: number, end: number) {
  const key = keyOf(change);
  useReading.setState(({ opened }) => ({ opened: { ...opened, [key]: [...(opened[key] ?? []), [start, end]] } }));
}

export function filterByFile(change: FileChange | null) {
  const onlyFile = change && [change.path, ...(change.oldPath ? [change.oldPath] : [])];
  useReading.setState({ onlyFile });
  const { sessionId } = useNavigation.getState();
  if (!onlyFile || !sessionId) return;
  // Earlier turns may know the file by other names.
  const widen = (names: string[]) => {
    if (useReading.getState().onlyFile === onlyFile) useReading.setState({ onlyFile: [...onlyFile, ...names] });
  };
  reportFailure(api.review.names({ sessionId, path: change.path }).then(widen));
}

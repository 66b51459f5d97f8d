import type { Conflict, ConflictedFile, Resolutions } from '../../../../shared/snapshots';
import type { RestoreRequest } from '../../../../shared/turns';
import { typedStore } from '../../../lib/typed-text';
import type { Draft } from './draft';

export type Side = 'current' | 'restored';

export const SIDES: Side[] = ['current', 'restored'];

/** What the user has made of a conflicted file. */
export interface FileEdit {
  /** From `scopeOf`. */
  scope: string;
  fileId: string;
  path: string;
  draft: Draft;
}

/** By `keyOf`. A file that is as it started has none. */
export const useFileEdits = typedStore<FileEdit>('conflict-files');
/** By the id of a conflict in a file that cannot be edited. One that keeps the later work has none. */
export const useChosenSides = typedStore<'restored'>('conflict-sides');

/** The ids stand for the content, so an edit applies only to what it was made on. */
export const keyOf = ({ parts }: ConflictedFile) =>
  parts.flatMap((part) => ('conflict' in part ? part.conflict : [])).join(' ');

/** Whether the edit under `key` was made on some of these conflicts. */
export const fits = (key: string, conflicts: Conflict[] | null | undefined) =>
  key.split(' ').every((id) => conflicts?.some((conflict) => conflict.id === id));

/** Names a restore whatever its files hold, so that edits that no longer apply can be offered there. */
export const scopeOf = (sessionId: string, request: RestoreRequest) =>
  `${sessionId} ${request.kind} ${request.kind === 'oops' ? request.restore : request.turn}${request.kind === 'pick' ? request.from : ''}`;

/** The file's text, with its own endings and byte order mark. */
export function textOf({ lines, bom, usualEnding }: Draft): string {
  const text = lines.map((line, index) => line.text + (index < lines.length - 1 ? line.ending || usualEnding : ''));
  return (bom ? '\uFEFF' : '') + text.join('');
}

const withLaterWork = ({ parts }: ConflictedFile) =>
  parts
    .flatMap((part) => ('conflict' in part ? part.current : part))
    .map(({ text }) => text)
    .join('');

export function keepEdit(scope: string, file: ConflictedFile, draft: Draft) {
  const edit = { scope, fileId: file.id, path: file.path, draft };
  // A file that is as it started goes by its sides, so that the preview does not call it new text.
  useFileEdits.setState({ [keyOf(file)]: textOf(draft) === withLaterWork(file) ? undefined : edit });
}

export function resolutionsOf({
  conflicts,
  texts = [],
}: {
  conflicts: Conflict[] | null;
  texts?: ConflictedFile[];
}): Resolutions {
  const edits = texts.flatMap((file) => useFileEdits.getState()[keyOf(file)] ?? []);
  const resolutions: Resolutions = {};
  for (const { fileId, draft } of edits) resolutions[fileId] = { text: textOf(draft) };
  for (const { id, path } of conflicts ?? []) {
    if (!edits.some((edit) => edit.path === path)) resolutions[id] = useChosenSides.getState()[id] ?? 'current';
  }
  return resolutions;
}

/** Takes the keys of both stores. */
export function dropEdits(keys: string[]) {
  for (const store of [useFileEdits, useChosenSides]) {
    for (const key of keys) if (store.getState()[key]) store.setState({ [key]: undefined });
  }
}

/** Drops the edits that a restore has written. */
export function dropApplied(resolutions: Resolutions = {}) {
  const written = Object.entries(useFileEdits.getState()).filter(([, edit]) => {
    const resolution = edit && resolutions[edit.fileId];
    return edit && typeof resolution === 'object' && resolution.text === textOf(edit.draft);
  });
  dropEdits([...written.map(([key]) => key), ...Object.keys(resolutions)]);
}

export interface FileViewProps {
  /** Those of every file, in order. */
  conflicts: Conflict[];
  /** The conflict to bring into view. A new object does so again. */
  target: { id: string };
}

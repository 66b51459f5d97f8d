import { create } from 'zustand';
import type { DiskFile, Draft, TextStyle } from '../../../shared/files';
import { api } from '../../engine/connection';
import { messageOf } from '../../lib/errors';
import { showError, showSuccess } from '../../ui/toasts';
import { keepDraft, takeDrafts } from './drafts';

export interface FileId {
  sessionId: string;
  path: string;
}

export interface Buffer extends FileId {
  /** Unset until it has been read. */
  disk?: DiskFile;
  draft?: Draft;
  saving?: boolean;
  /** The version that the user is comparing theirs with. It holds still, so that they choose on what they saw. */
  compared?: DiskFile;
}

const PLAIN: TextStyle = { bom: false, eol: '\n' };

export const keyOf = ({ sessionId, path }: FileId) => `${sessionId}/${path}`;

/** The files on screen, and all with unsaved edits. */
export const useBuffers = create<Record<string, Buffer>>(() => ({}));

export const bufferOf = ({ sessionId, path }: FileId): Buffer =>
  useBuffers.getState()[keyOf({ sessionId, path })] ?? { sessionId, path };

export const diskText = (disk: DiskFile | undefined) => (disk?.kind === 'text' ? disk.text : '');
export const textOf = ({ draft, disk }: Buffer) => draft?.text ?? diskText(disk);
export const isStale = ({ draft, disk }: Buffer) => !!draft && !!disk && draft.base !== disk.version;

function change(id: FileId, patch: Partial<Buffer>) {
  const before = bufferOf(id);
  const after = { ...before, ...patch };
  // While a save is under way, the disk is about to differ from what is known of it.
  if (!after.saving && after.disk?.kind === 'text' && after.disk.text === after.draft?.text) after.draft = undefined;
  if (!after.draft) after.compared = undefined;
  useBuffers.setState({ [keyOf(id)]: after });
  if (after.draft !== before.draft) keepDraft(id, after.draft ?? null);
}

const queues = new Map<string, Promise<unknown>>();

/** Reads and saves of a file take turns, or an old answer could follow a newer one. */
function serially(id: FileId, task: () => Promise<void>): Promise<void> {
  const key = keyOf(id);
  const result = (queues.get(key) ?? Promise.resolve()).then(task);
  const tail: Promise<unknown> = result.catch(() => {}).then(() => queues.get(key) === tail && queues.delete(key));
  queues.set(key, tail);
  return result;
}

const recovered = new Set<string>();

/** Takes over the drafts that the engine kept from an earlier page. */
export async function recoverDrafts(sessionId: string) {
  if (recovered.has(sessionId)) return;
  const drafts = await takeDrafts(sessionId);
  if (recovered.has(sessionId)) return;
  recovered.add(sessionId);
  for (const { path, draft } of drafts) {
    useBuffers.setState({ [keyOf({ sessionId, path })]: { sessionId, path, draft } });
  }
}

/** While this page was not connected, another may have taken its drafts over. */
export function keepAllDrafts() {
  for (const buffer of Object.values(useBuffers.getState())) if (buffer.draft) keepDraft(buffer, buffer.draft);
}

export const readAgain = (id: FileId) =>
  serially(id, async () => {
    await recoverDrafts(id.sessionId);
    change(id, { disk: await api.files.read(id) });
  });

/** Frees a file that has left the screen, unless it has edits. */
export const release = (id: FileId) =>
  serially(id, async () => {
    if (!bufferOf(id).draft) useBuffers.setState(({ [keyOf(id)]: _, ...rest }) => rest, true);
  });

/** `base` is the version that the text started from, where that is not the one on screen. */
export function edit(id: FileId, text: string, base?: string) {
  const { draft, disk } = bufferOf(id);
  const start = draft ?? { base: disk?.version ?? 'missing', style: disk?.kind === 'text' ? disk.style : PLAIN };
  change(id, { draft: { ...start, text, base: base ?? start.base } });
}

export function discard(id: FileId) {
  const { draft, disk } = bufferOf(id);
  change(id, { draft: undefined });
  // With no file there is no editor whose undo could bring them back.
  if (draft && disk?.kind !== 'text')
    showSuccess(`Dropped your edits to ${id.path}.`, { label: 'Undo', run: () => change(id, { draft }) });
}

export const compare = (id: FileId) => change(id, { compared: bufferOf(id).disk });
export const stopComparing = (id: FileId) => change(id, { compared: undefined });

/** `over` is a version that the user has seen, and chosen to replace. */
export const save = ({ sessionId, path }: FileId, over?: DiskFile) =>
  serially({ sessionId, path }, async () => {
    const id = { sessionId, path };
    const { draft } = bufferOf(id);
    if (!draft) return;
    change(id, { saving: true });
    try {
      const result = await api.files.save({ ...id, draft: { ...draft, base: over?.version ?? draft.base } });
      const disk = result.file;
      if (result.status === 'changed') {
        if (over) showError(`${path} has changed again, so nothing was saved. This is its newest version.`);
        return change(id, { disk, compared: disk, saving: false });
      }
      const since = bufferOf(id).draft;
      const left = since && since !== draft ? { ...since, base: disk.version } : undefined;
      change(id, { disk, draft: left, compared: undefined, saving: false });
      if (result.turn) showSuccess(`Saved ${path}. The change counts as part of ${result.turn}, which is running.`);
    } catch (error) {
      change(id, { saving: false });
      showError(messageOf(error));
    }
  });

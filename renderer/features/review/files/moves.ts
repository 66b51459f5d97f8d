import type { FileChange } from '../../../../shared/snapshots';
import { reportFailure } from '../../../ui/toasts';
import { readHunks } from '../../diffs';
import { imageType } from '../diff/Images';
import { isFoldedNow, moveTo, useReading } from '../store/reading';

/** The height of a file's stuck header, which hides what is under it. */
const HEADER = 32;

export const scroller = () => document.querySelector('[data-scroller]');

function isOnScreen(element: Element): boolean {
  const [own, view] = [element.getBoundingClientRect(), scroller()!.getBoundingClientRect()];
  return own.bottom > view.top + HEADER && own.top < view.bottom;
}

const onScreen = (selector: string) => [...(scroller()?.querySelectorAll(selector) ?? [])].find(isOnScreen);

/** Once the cursor has been scrolled out of view, the file at the top takes it. */
export function followScrolling() {
  const { cursor } = useReading.getState();
  const stays = cursor?.hunk === undefined ? 'article[aria-current]' : '[data-hunk][aria-current]';
  if (cursor && !cursor.passive && onScreen(stays)) return;
  const path = onScreen('article')?.ariaLabel;
  if (path && !(cursor?.passive && cursor.path === path)) moveTo({ path, passive: true });
}

const indexOfCursor = (files: FileChange[]) =>
  files.findIndex(({ path }) => path === useReading.getState().cursor?.path);

export const currentFile = (files: FileChange[]) => files[indexOfCursor(files)] ?? files[0];

export function stepFile(files: FileChange[], step: 1 | -1) {
  const file = files[Math.max(0, indexOfCursor(files) + step)];
  if (file) moveTo({ path: file.path });
}

/** The cursor's hunk. Without one, half a step before the first hunk that has not been scrolled past. */
function hunkPosition(): number {
  const { cursor } = useReading.getState();
  if (cursor?.hunk !== undefined) return cursor.hunk;
  const top = (scroller()?.getBoundingClientRect().top ?? 0) + HEADER;
  const rows = [...document.querySelectorAll<HTMLElement>('article[aria-current] [data-hunk]')];
  const next = rows.find((row) => row.getBoundingClientRect().bottom > top);
  return next ? Number(next.dataset.hunk) - 0.5 : Number(rows.at(-1)?.dataset.hunk ?? -1) + 0.5;
}

const hunksOnShow = async (sessionId: string, file: FileChange) =>
  isFoldedNow(file) || (file.binary && imageType(file)) ? [] : readHunks(sessionId, file);

/** Steps wait for diffs to be read, so they queue to keep the order of their keys. */
let pendingMoves: Promise<unknown> = Promise.resolve();

export function inOrder(step: () => unknown) {
  const done = pendingMoves.then(step);
  reportFailure(done);
  pendingMoves = done.catch(() => {});
}

/** Past a file's last hunk it goes on to the next file. A file with no hunks on show is one stop. */
export async function stepHunk(sessionId: string, files: FileChange[], step: 1 | -1) {
  const index = Math.max(0, indexOfCursor(files));
  const [file, neighbour] = [files[index], files[index + step]];
  if (!file) return;
  const hunk = step > 0 ? Math.floor(hunkPosition() + 1) : Math.ceil(hunkPosition() - 1);
  if ((await hunksOnShow(sessionId, file))[hunk]) return moveTo({ path: file.path, hunk });
  if (!neighbour) return;
  const { length } = await hunksOnShow(sessionId, neighbour);
  moveTo({ path: neighbour.path, hunk: length === 0 ? undefined : step > 0 ? 0 : length - 1 });
}

/** The hunk that a command acts on, which becomes the cursor's if it was not. */
export async function currentHunk(sessionId: string, files: FileChange[]) {
  const file = currentFile(files);
  const hunks = file ? await hunksOnShow(sessionId, file) : [];
  const index = Math.min(Math.ceil(hunkPosition()), hunks.length - 1);
  const hunk = hunks.at(index);
  if (!file || !hunk) return null;
  moveTo({ path: file.path, hunk: Math.abs(index) });
  return { file, hunk };
}

import type { FileChange, Hunk } from '../../../shared/snapshots';
import type { Author, TurnKey } from '../../../shared/turns';
import type { Store } from '../../snapshots';

/** A `Blame` whose authors may be turns that were brought over. */
export type BlameBy<By> = { blob: string | null } & Record<'wrote' | 'removed', (By | null)[]>;

interface Line<By> {
  text: string;
  wrote: By | null;
  removed: By | null;
  /** A restore that puts a turn back removes the line on that turn's behalf. */
  lastRemover?: By;
}

/**
 * Follows each line of a file through its changes, which come oldest first. Unlike undo's merge, it goes by exact lines,
 * as the diff that it annotates does: a line that only gains a comma belongs to whoever added that.
 * With `turnsBringBack`, a turn that repeats a removed line of the user's, as by `git stash pop`, has not written it.
 */
export async function blame<By extends Author | TurnKey>(
  store: Store,
  changes: { author: By; change: FileChange; isPick?: boolean }[],
  turnsBringBack = false,
): Promise<BlameBy<By>> {
  let blob = changes[0]?.change.before?.blob;
  const oldest = (await store.lines(blob)).map((text): Line<By> => ({ text, wrote: null, removed: null }));
  /** Removed lines by their text, newest last. A restore that brings one back did not write it. */
  const gone = new Map<string, Line<By>[]>();
  let lines = oldest;

  for (const { author, change, isPick } of changes) {
    const next = change.after?.blob;
    const texts = await store.lines(next);
    const whole: Hunk = { oldStart: 0, oldLines: lines.length, newStart: 0, newLines: texts.length };
    const pieces: Line<By>[][] = [];
    const removed: Line<By>[][] = [];
    let kept = 0;
    for (const { oldStart, oldLines, newStart, newLines } of blob && next ? await store.hunks(blob, next) : [whole]) {
      const written = texts.slice(newStart, newStart + newLines).map((text) => {
        const bringsBack =
          author === 'restore' ? !isPick : turnsBringBack && gone.get(text)?.at(-1)?.wrote === 'outside';
        const returning = bringsBack ? gone.get(text)?.pop() : undefined;
        return returning ? Object.assign(returning, { removed: null }) : { text, wrote: author, removed: null };
      });
      pieces.push(lines.slice(kept, oldStart), written);
      kept = oldStart + oldLines;
      removed.push(lines.slice(oldStart, kept));
    }
    for (const line of removed.flat().reverse()) {
      if (author !== 'restore') line.lastRemover = author;
      line.removed = line.lastRemover ?? author;
      if (gone.has(line.text)) gone.get(line.text)?.push(line);
      else gone.set(line.text, [line]);
    }
    lines = [...pieces, lines.slice(kept)].flat();
    blob = next;
  }
  return { blob: blob ?? null, wrote: lines.map(({ wrote }) => wrote), removed: oldest.map(({ removed }) => removed) };
}

import type { Hunk } from '../../../../shared/snapshots';
import { holdsAll, holdsAny, without, wordsOf, type TextCache } from '../repository/text-cache';
import type { Version } from '../repository/trees';
import { neighbours } from './line-order';

const filled = (lines: string[]) => lines.filter((line) => line.trim() !== '');
const equal = (one: string[], other: string[]) => one.length === other.length && holdsAll(one, other);
/** A brace that turns up among other lines proves nothing. */
const bringsBack = (added: string[], old: string[]) =>
  wordsOf(old).length > 0 ? holdsAll(added, old) : old.length > 0 && equal(added, old);

/** A line without what a formatter, or a new neighbour, changes: space, separators and the kind of quotes. */
export const squeezed = (lines: string[]) =>
  lines.map((line) => line.replace(/[\s;,]/g, '').replace(/['`]/g, '"')).filter(Boolean);

type Lines = Record<'removed' | 'added', string[]>;

/** What an edit comes to, in the units that `split` gives. What it only moves or reformats cancels out. */
function netOf({ removed, added }: Lines, split: (lines: string[]) => string[]): Lines {
  const [old, now] = [split(removed), split(added)];
  return { removed: without(old, now), added: without(now, old) };
}

const tokensOf = (line: string): string[] => line.match(/[\w\x80-\xff]+|./g) ?? [];

/** Whether `lines` have those that were removed again, token for token, but for a few renamed words. */
function hasOldShape(lines: string[], { removed, added }: Lines): boolean {
  const shapeOf = (line: string) => line.replace(/[\w\x80-\xff]+/g, 'w');
  const distance = (one: string, other: string) =>
    shapeOf(one) === shapeOf(other) ? without(tokensOf(one), tokensOf(other)).length / tokensOf(one).length : 1;
  // Where the change kept the shape, or only deleted, only its words tell.
  if (added.length === 0 || equal(removed.map(shapeOf), added.map(shapeOf))) return false;
  return removed.every((old) => lines.some((line) => distance(old, line) <= SHARE_RENAMED));
}

const CONTEXT_LINES = 4;
const SHARE_RENAMED = 1 / 3;
/** An addition of fewer words can be rewritten with none of them left. */
const TELLING_WORDS = 4;
const SHARE_OF_A_TRACE = 0.25;

/** Where a hunk stands in some version of its file, and those of its lines that are still there. */
interface HunkPosition {
  start: number;
  end: number;
  kept: string[];
}

/** Where a line or the gap above it goes. Null inside lines that are replaced. */
function follow(hunks: Hunk[], line: number, isGap: boolean): number | null {
  let shift = 0;
  for (const { oldStart, oldLines, newLines } of hunks) {
    if (oldStart + oldLines <= line) shift += newLines - oldLines;
    else if (isGap ? oldStart < line : oldStart <= line) return null;
  }
  return line + shift;
}

/** One run of lines that a commit of the base changed. Blank lines count for nothing. */
export class BaseHunk {
  private constructor(
    private readonly texts: TextCache,
    private readonly after: Version,
    private readonly hunk: Hunk,
    readonly removed: string[],
    readonly added: string[],
    /** The lines around it, as they were before the commit. */
    readonly context: Record<'above' | 'below', string[]>,
  ) {}

  static async between(texts: TextCache, before: Version, after: Version): Promise<BaseHunk[]> {
    const [old, now] = [await texts.lines(before), await texts.lines(after)];
    return (await texts.hunks(before, after))
      .map((hunk) => {
        const removed = filled(old.slice(hunk.oldStart, hunk.oldStart + hunk.oldLines));
        return new BaseHunk(
          texts,
          after,
          hunk,
          removed,
          filled(now.slice(hunk.newStart, hunk.newStart + hunk.newLines)),
          {
            above: filled(old.slice(Math.max(0, hunk.oldStart - CONTEXT_LINES), hunk.oldStart)),
            below: filled(old.slice(hunk.oldStart + hunk.oldLines).slice(0, CONTEXT_LINES)),
          },
        );
      })
      .filter(({ removed, added }) => removed.length + added.length > 0);
  }

  /** Null if `version` has nothing of this change. */
  async placeIn(version: Version): Promise<HunkPosition | null> {
    const { newStart, newLines } = this.hunk;
    const hunks = await this.texts.hunks(this.after, version);
    if (this.added.length === 0) {
      const gap = follow(hunks, newStart, true);
      const { added } = await this.#edit(this.after, version, { start: newStart, end: newStart + newLines });
      return gap === null || bringsBack(added, this.removed) ? null : { start: gap, end: gap + newLines, kept: [] };
    }
    const lines = await this.texts.lines(version);
    const at = Array.from({ length: newLines }, (_, index) => follow(hunks, newStart + index, false) ?? []).flat();
    const kept = filled(at.map((index) => lines[index]!));
    return kept.length > 0 ? { start: at[0]!, end: at.at(-1)! + 1, kept } : null;
  }

  /** What going from one version to the other does at this change. Null if it leaves the change alone. */
  async editBetween(from: Version, to: Version) {
    const place = await this.placeIn(from);
    if (!place) return null;
    const { removed, added } = await this.#edit(from, to, place);
    const touched = place.kept.length > 0 ? holdsAny(removed, place.kept) : added.length > 0;
    return touched ? { ...place, removed, added, whole: holdsAll(removed, place.kept) } : null;
  }

  /** Whether the edit puts back what the commit replaced, or removes what it added with nothing in its place. */
  async isReversed(from: Version, to: Version): Promise<boolean> {
    const edit = await this.editBetween(from, to);
    if (!edit) return false;
    // After a change of indentation, git pairs lines that have nothing to do with each other.
    if (this.#isReversedInEffect(await this.#edit(from, to, edit, true))) return true;
    if (this.removed.length === 0) {
      // The neighbours may be edited too, line for line, as long as nothing of the added lines is in them.
      const others = without(edit.removed, edit.kept);
      const distinct = wordsOf(edit.kept).filter((word) => !wordsOf(others).includes(word));
      const traceless = others.length === 0 || (distinct.length > 0 && !holdsAny(wordsOf(edit.added), distinct));
      return edit.whole && edit.added.length === others.length && traceless;
    }
    if (edit.whole && bringsBack(edit.added, this.removed)) return true;
    return wordsOf(edit.added).length > 0 && holdsAll(this.removed, edit.added);
  }

  /** Whether the edit makes this place read as in one of `older`, which are from before the change. */
  async isOverwritten(from: Version, to: Version, older: Version[]): Promise<boolean> {
    const edit = await this.editBetween(from, to);
    if (!edit?.whole) return false;
    for (const version of new Map(older.map((one) => [one?.blob, one])).values()) {
      const back = await this.editBetween(from, version);
      if (!back?.whole) continue;
      const sameDeletion = back.added.length + edit.added.length === 0 && equal(edit.removed, back.removed);
      if (sameDeletion || bringsBack(edit.added, back.added)) return true;
    }
    return false;
  }

  /** Whether `lines` have every word that the change brought, as a conflict resolved for both sides does. */
  livesOnIn(lines: string[]): boolean {
    const brought = without(wordsOf(this.added), wordsOf(this.removed));
    return brought.length > 0 && holdsAll(wordsOf(lines), brought);
  }

  /** For a stale copy that was also reformatted, or edited at this very place. */
  #isReversedInEffect(edit: Lines): boolean {
    const [made, done] = [netOf(this, squeezed), netOf(edit, squeezed)];
    const [madeWords, doneWords] = [netOf(this, wordsOf), netOf(edit, wordsOf)];
    const losesLines = holdsAll(done.removed, made.added);
    if (made.removed.length > 0) {
      const byLines = losesLines && bringsBack(done.added, made.removed);
      const byWords = holdsAll(doneWords.removed, madeWords.added) && holdsAll(doneWords.added, madeWords.removed);
      return byLines || (byWords && madeWords.removed.length > 0) || (losesLines && hasOldShape(done.added, made));
    }
    // Where more goes than comes, the addition went with its block.
    const goesAlone = losesLines && done.removed.length - made.added.length <= done.added.length;
    const words = madeWords.added;
    if (!goesAlone || words.length === 0) return false;
    if (done.added.length === 0) return true;
    const left = without(words, doneWords.removed);
    return words.length >= TELLING_WORDS && left.length < words.length * SHARE_OF_A_TRACE;
  }

  async #edit(from: Version, to: Version, { start, end }: Omit<HunkPosition, 'kept'>, ignoresSpace = false) {
    const [old, now] = [await this.texts.lines(from), await this.texts.lines(to)];
    const hunks = (await this.texts.hunks(from, to, ignoresSpace)).filter(
      ({ oldStart, oldLines }) => oldStart <= end && oldStart + oldLines >= start,
    );
    return {
      removed: filled(hunks.flatMap(({ oldStart, oldLines }) => old.slice(oldStart, oldStart + oldLines))),
      added: filled(hunks.flatMap(({ newStart, newLines }) => now.slice(newStart, newStart + newLines))),
    };
  }
}

/** Tells which commits an edit may touch, without git, which would take a process for each commit of a busy file. */
export function proximityTest(texts: TextCache, from: string[], to: string[]) {
  const [removed, added] = [filled(without(from, to)), filled(without(to, from))];
  // Lines that a commit deleted or moved show in the neighbours that it joined.
  const parted = without(neighbours(from), neighbours(to));
  return async ({ before, after }: { before: Version; after: Version }) => {
    const [old, now] = [await texts.lines(before), await texts.lines(after)];
    if (holdsAny(removed, without(now, old)) || holdsAny(added, without(old, now))) return true;
    return holdsAny(parted, without(neighbours(now), neighbours(old)));
  };
}

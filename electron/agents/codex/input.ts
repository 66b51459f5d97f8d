import type { Screen } from '../../terminal';
import type { Draft } from '../common/adapter';
import { aroundCursor } from '../signals/cursor';
import { draftIn, lastRow } from '../signals/draft';

/** Braille dots drift through the input for a while after the start. */
const withoutDots = (text: string) => text.replace(/[\u2800-\u28ff]/g, ' ');

export function showsEmptyInput(screen: Screen): boolean {
  const { visible, before, typedAfter, row } = aroundCursor(screen);
  // If its colour query is not answered in time, Codex frames the input with rules instead of shading it.
  const below = row(1).replace(/^─+/, '');
  return visible && /^›.$/.test(before) && !withoutDots(before.slice(1) + typedAfter + below).trim();
}

export function readDraft(screen: Screen): Draft | null {
  const { visible, row, background } = aroundCursor(screen);
  const inside = (offset: number) => background(offset) === background(0) && /^[› ] /.test(withoutDots(row(offset)));
  const top = lastRow(screen, -1, (offset) => inside(offset) && !row(offset + 1).startsWith('›'));
  const bottom = lastRow(screen, 1, inside);
  const framed = background(0) !== null || row(bottom + 1).startsWith('─');
  const draft = visible && framed && row(top).startsWith('›') ? draftIn(screen, { top, bottom, left: 2 }) : null;
  return draft && { before: withoutDots(draft.before), after: withoutDots(draft.after) };
}

import type { Screen } from '../../terminal';
import type { Draft } from '../common/adapter';
import { aroundCursor } from '../signals/cursor';
import { draftIn, lastRow } from '../signals/draft';

const MARGIN = '┃  ';
/** In a wide terminal a sidebar shares the input's rows. */
const COLUMNS_READ = 40;

/** An empty input is three blank rows behind a bar, above the names of the agent and model, or "Shell" in shell mode. */
export function showsEmptyInput(screen: Screen): boolean {
  const cursor = aroundCursor(screen);
  const left = cursor.column - MARGIN.length;
  if (!cursor.visible || left < 0) return false;
  const row = (offset: number) => cursor.row(offset, left, left + COLUMNS_READ).trimEnd();
  return (
    !row(-2).startsWith('┃') &&
    row(-1) === '┃' &&
    (row(0) === '┃' || /^┃ {2}Ask anything(…|\.{3})/.test(row(0))) &&
    row(1) === '┃' &&
    /^┃ {2}\S.* ·/.test(row(2))
  );
}

/** The edge under the input tells its width. */
export function readDraft(screen: Screen): Draft | null {
  const { visible, before, row } = aroundCursor(screen);
  const bar = before.indexOf('┃');
  if (!visible || bar < 0) return null;
  const inside = (offset: number) => row(offset, bar).startsWith('┃');
  const [top, bottom] = [lastRow(screen, -1, inside), lastRow(screen, 1, inside)];
  const edge = /^╹▀+/.exec(row(bottom + 1, bar))?.[0];
  if (!edge || !/^┃ {2}\S.* ·/.test(row(bottom, bar, bar + COLUMNS_READ))) return null;
  return draftIn(screen, { top: top + 1, bottom: bottom - 2, left: bar + MARGIN.length, right: bar + edge.length });
}

import type { Screen } from '../../terminal';
import { aroundCursor } from '../signals/cursor';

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

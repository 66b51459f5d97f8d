import type { IBuffer, IBufferCellPosition, ILink, Terminal } from '@xterm/xterm';
import { MAX_PATH_LENGTH, MAX_PATHS_ASKED } from '../../../shared/terminal';
import { api } from '../../engine/connection';
import { showFile } from '../files';
import { mentionsIn } from './paths';
import { opensLink } from './xterm';

/** Of a line that wraps, so many rows are read on each side of the pointer. */
const ROWS_AROUND = 8;

/** Turns the paths of files in the session's folder into links to the Files tab. */
export function linkFiles(terminal: Terminal, sessionId: string) {
  let asked = 0;
  terminal.registerLinkProvider({
    provideLinks(row, provide) {
      const request = ++asked;
      // xterm would take a late answer for that of the row where the pointer is by now.
      const answer = (links: ILink[]) => request === asked && provide(links);
      linksAt(terminal.buffer.active, row, sessionId).then(answer, () => answer([]));
    },
  });
}

async function linksAt(buffer: IBuffer, row: number, sessionId: string): Promise<ILink[]> {
  const { text, cells } = wrappedLine(buffer, row - 1);
  const mentions = mentionsIn(text)
    .map((mention) => ({ ...mention, range: { start: cells[mention.start]!, end: cells[mention.end - 1]! } }))
    .filter(({ path, range }) => path.length <= MAX_PATH_LENGTH && range.start.y <= row && row <= range.end.y)
    .slice(0, MAX_PATHS_ASKED);
  if (mentions.length === 0) return [];
  const files = await api.terminal.findFiles({ sessionId, paths: mentions.map(({ path }) => path) });
  return mentions.flatMap(({ path, line, range }, index) => {
    const file = files[index];
    if (!file) return [];
    return { text: path, range, activate: (event) => opensLink(event) && showFile(sessionId, file, line) };
  });
}

/** The text of the line that a row is part of, and the cell of each of its code units, counted from 1. */
function wrappedLine(buffer: IBuffer, row: number) {
  let [first, last] = [row, row];
  while (row - first < ROWS_AROUND && buffer.getLine(first)?.isWrapped) first--;
  while (last - row < ROWS_AROUND && buffer.getLine(last + 1)?.isWrapped) last++;
  let text = '';
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y <= last; y++) {
    const line = buffer.getLine(y);
    for (let x = 0; line && x < line.length; x++) {
      const cell = line.getCell(x)!;
      // An empty cell inside a wrapped line is the gap before a wide character that did not fit.
      if (cell.getWidth() > 0) text += cell.getChars() || (y < last && x === line.length - 1 ? '' : ' ');
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}

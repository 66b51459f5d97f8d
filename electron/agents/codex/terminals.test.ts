import { expect, onTestFinished, test, vi } from 'vitest';
import { Screen } from '../../terminal/screen';
import { TerminalCounts } from './terminals';

const ONE = '1 background terminal running\r\n› ';
const PICKER = '\x1b[?25lSelect Model';

function counter() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const screen = new Screen({ cols: 40, rows: 5 }, () => {});
  const counts = new TerminalCounts(screen);
  counts.shown('old');
  counts.taskEnded();
  async function listAfter(ms, drawing) {
    screen.xterm.write(`\x1b[2J\x1b[H\x1b[?25h${drawing}`);
    await screen.settled();
    vi.setSystemTime(Date.now() + ms);
    return counts.list();
  }
  return { counts, listAfter };
}

test('a command is counted through /clear and a picker, until its record comes', async () => {
  const { counts, listAfter } = counter();
  expect((await listAfter(0, ONE)).commands).toHaveLength(1);
  expect((await listAfter(100, '› ')).commands).toHaveLength(1);
  counts.shown('new');
  expect((await listAfter(5000, '› ')).commands).toHaveLength(1);
  expect((await listAfter(5000, PICKER)).commands).toHaveLength(1);
  counts.commandEnded('old-thread');
  expect((await listAfter(0, PICKER)).commands).toEqual([]);
});

test('a count that the screen never shows is called incomplete', async () => {
  const { listAfter } = counter();
  expect(await listAfter(100, PICKER)).toBeUndefined();
  expect(await listAfter(1000, PICKER)).toEqual({ commands: [], incomplete: true });
});

import { expect, test } from 'vitest';
import { Screen } from './screen';

async function draw(output) {
  const screen = new Screen({ cols: 10, rows: 3 }, () => {});
  screen.xterm.write(output);
  await screen.settled();
  return screen;
}

test.each(['', '\x1b[?1049h'])(
  'a copy of a screen that is full to its last cell keeps the cursor (%j)',
  async (mode) => {
    const original = await draw(`${mode}\x1b[3;1H0123456789\x1b[2;5H`);
    const copy = await draw(original.serialize());
    expect(copy.lines()).toEqual(original.lines());
    expect(copy.xterm.buffer.active).toMatchObject({ cursorX: 4, cursorY: 1 });
  },
);

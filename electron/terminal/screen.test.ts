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

test.each([
  ['linux', ['1', '2', '3', '4']],
  ['win32', ['3', '4', '', '']],
])('on %s, a taller screen has the rows that its PTY expects', async (platform, lines) => {
  const screen = new Screen({ cols: 10, rows: 2 }, () => {}, undefined, platform);
  screen.xterm.write('1\r\n2\r\n3\r\n4');
  await screen.settled();
  screen.xterm.resize(10, 4);
  expect(screen.lines()).toEqual(lines);
});

test.each([
  ['linux', [expect.stringContaining(']11;rgb:')]],
  ['win32', []],
])('on %s, colour queries are answered only if that cannot show as text', async (platform, colours) => {
  const answers = [];
  const screen = new Screen({ cols: 10, rows: 2 }, (answer) => answers.push(answer), undefined, platform);
  // ConPTY holds its program back until the second query is answered.
  screen.xterm.write('\x1b]11;?\x07\x1b[c');
  await screen.settled();
  expect(answers).toEqual([...colours, '\x1b[?1;2c']);
});

import { expect } from '@playwright/test';
import { readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';
import { IN_ELECTRON } from './support/host';

test('the terminal draws colour and wide characters, and shows the same screen after switching and reloading @main', async ({
  app,
}) => {
  await app.startWithProject({ 'draw.sh': `seq 300; printf '\\033[38;2;255;100;0mflame\\033[0m 你好 🎉 done\\n'` });
  await app.newShell();
  await app.enter("PS1='$ '; clear; sh draw.sh");
  await expect(app.terminal).toContainText(/你好 🎉 done\s*\$/);
  await expect(app.terminal.getByText('flame')).toHaveCSS('color', 'rgb(255, 100, 0)');
  const lines = async () => (await app.terminal.locator('> div').allTextContents()).map((line) => line.trim());
  const screen = await lines();

  await app.newShell();
  await expect(app.terminal).not.toContainText('flame');
  await app.shortcut('BracketLeft');
  await expect.poll(lines).toEqual(screen);
  await app.page.reload();
  await expect.poll(lines).toEqual(screen);
  await app.expectTerminalFocused();

  for (let page = 0; page < 10; page++) await app.page.keyboard.press('Shift+PageUp');
  await expect.poll(async () => (await lines()).slice(0, 3)).toEqual(['1', '2', '3']);
});

test('the program sees the size of the window, and outlasts a flood @posix', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  const rows = app.terminal.locator('> div');
  const tall = await rows.count();
  await app.enter('echo "tall $(stty size)"');
  await expect(app.terminal).toContainText(`tall ${tall} `);

  await app.page.setViewportSize({ width: 900, height: 600 });
  await expect.poll(() => rows.count()).toBeLessThan(tall);
  await app.enter('echo "short $(stty size)"');
  await expect(app.terminal).toContainText(`short ${await rows.count()} `);

  await app.enter('seq 400000; echo "flood $((6 * 7))"');
  await expect(app.terminal).toContainText('flood 42');
});

test('a query is answered once, in the colours of the theme, and keys arrive as typed @posix', async ({ app }) => {
  await app.startWithProject();
  const { cwd } = await app.newShell();
  const queries = '\x1b[?2031h\x1b[?996n\x1b[c\x1b[>c\x1b[5n\x1b[>q\x1b[?2004$p\x1bP$qm\x1b\\\x1b]11;?\x07';
  writeFiles(cwd, {
    'record.cjs': `
      process.stdin.setRawMode(true).on('data', (bytes) => {
        require('fs').appendFileSync('got', bytes);
        if (bytes.includes('#')) process.stdout.write('recorded', () => process.exit());
      });
      process.stdout.write(${JSON.stringify(queries)} + 'listening');`,
  });

  await app.page.emulateMedia({ colorScheme: 'light' });
  await expect(app.page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  await app.enter('node record.cjs');
  await expect(app.terminal).toContainText('listening');
  await app.page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(() => readFiles(cwd).got).toContain('[?997;1n');

  // A key that is held repeats, unless it went down outside the terminal.
  await app.shortcut('K');
  await expect(app.page.getByRole('combobox')).toBeFocused();
  for (const key of ['Escape', 'x']) {
    await app.page.keyboard.down(key);
    await app.expectTerminalFocused();
    await app.page.keyboard.down(key);
    await app.page.keyboard.up(key);
  }
  for (const key of ['Shift+Enter', 'Control+g', 'Control+k', '#']) await app.page.keyboard.press(key);
  await expect(app.terminal).toContainText('recorded');

  const { got } = readFiles(cwd);
  for (const answer of ['[?997;2n', '[?997;1n', '[?1;2c', '[>0;', '[0n', 'P>|', '[?2004;', 'P1$r', ']11;']) {
    expect(got.split(`\x1b${answer}`), answer).toHaveLength(2);
  }
  expect(got).toContain('rgb:ffff/ffff/ffff');
  expect(got.split('[?997;1n')[1]).toBe('xx\x1b\r\x07\x0b#');
});

test('text is copied and pasted, by the user and by a program', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  await app.enter('clear; echo marma""lade');
  const word = (await app.terminal.getByText('marmalade').boundingBox())!;
  await app.page.mouse.dblclick(word.x + 10, word.y + 5);
  await app.shortcut('C');
  await expect.poll(() => app.host.readClipboard()).toBe('marmalade');

  await app.page.keyboard.type('echo toast-');
  await app.shortcut('V');
  await expect(app.terminal).toContainText('echo toast-marmalade');
  await expect(app.page.locator('.xterm textarea')).toHaveValue('');
  await app.enter(`; printf '\\033]52;c;%s\\007' "$(printf café | base64)"`);
  await expect.poll(() => app.host.readClipboard()).toBe('café');
});

test('a link opens with the modifier key', async ({ app }) => {
  test.skip(IN_ELECTRON, 'The desktop app hands links to the system browser.');
  await app.startWithProject();
  await app.newShell();
  const link = new URL('/icon-of-nothing', app.url).href;
  await app.enter(`clear; echo ${link}; echo "shown $((1 + 1))"`);
  await expect(app.terminal).toContainText('shown 2');
  const box = (await app.terminal.getByText(link).boundingBox())!;
  await app.page.mouse.move(box.x + 30, box.y + 5, { steps: 3 });
  await expect(app.page.locator('.xterm-cursor-pointer')).toBeVisible();

  const requested = app.page.context().waitForEvent('request', (request) => request.url() === link);
  await app.page.keyboard.down('ControlOrMeta');
  await app.page.mouse.click(box.x + 30, box.y + 5);
  expect((await requested).isNavigationRequest()).toBe(true);
});

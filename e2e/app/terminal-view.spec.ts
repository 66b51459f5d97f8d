import { expect } from '@playwright/test';
import { appendFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/repository';
import { test } from './support/app';

test('the scroll position holds while output streams, through a redraw, and across a switch', async ({ app }) => {
  // Each line of the file `orders` is a batch of output. `redraw` wipes the scrollback first, as agents do.
  await app.startWithProject({
    'print.sh': `tail -f orders | while read how from to; do
      [ $how = redraw ] && printf '\\033[?2026h\\033[2J\\033[3J\\033[H'
      seq -f 'line %g' $from $to; printf '\\033[?2026l'
    done`,
    orders: 'print 1 4000\n',
  });
  const { page } = app;
  const { id: sessionId, cwd } = await app.newShell();
  const { api } = await app.turnwise.connect();
  const top = app.terminal.locator('> div').first();
  const print = async (how: string, from: number, to: number) => {
    appendFileSync(path.join(cwd, 'orders'), `${how} ${from} ${to}\n`);
    await expect.poll(async () => String(await api.terminal.screen({ sessionId }))).toContain(`line ${to}`);
  };
  // Only the scroll bar shows that output has arrived below.
  const slider = page.locator('.xterm-vertical > .xterm-slider');
  const sliderTop = () => slider.evaluate((element) => element.getBoundingClientRect().top);
  const holds = async (change: () => Promise<void>) => {
    const before = await sliderTop();
    await change();
    await expect.poll(sliderTop).not.toBe(before);
    await expect(top).toHaveText(reading);
  };

  await app.enter('clear; sh print.sh');
  await expect(app.terminal).toContainText('line 4000');
  for (let n = 0; n < 3; n++) await page.keyboard.press('Shift+PageUp');
  const rows = await app.terminal.locator('> div').count();
  const reading = `line ${4002 - rows - 3 * (rows - 1)}`;
  await expect(top).toHaveText(reading);

  // This overflows the scrollback, so that every line's number changes.
  await holds(() => print('print', 4001, 6000));
  await holds(() => print('redraw', 3000, 6500));

  await app.newShell();
  await print('print', 6501, 8500);
  await app.shortcut('BracketLeft');
  await expect(top).toHaveText(reading);

  await page.keyboard.press('x');
  await expect(app.terminal).toContainText('line 8500');
  await print('redraw', 8000, 9000);
  await expect(app.terminal).toContainText('line 9000');
});

test('text is found, paths open in the Files tab, and the font follows the settings @posix', async ({ app }) => {
  await app.startWithProject({ 'src/cart.ts': Array.from({ length: 300 }, (_, n) => `// row ${n + 1}\n`).join('') });
  const { page } = app;
  const session = await app.newShell();
  const { api } = await app.turnwise.connect();
  await app.enter(`PS1='$ '; clear; printf 'Nee%s one\\n' dle; seq 200; printf 'nee%s two\\n' dle`);
  await expect(app.terminal).toContainText('needle two');

  await app.shortcut('F');
  const search = page.getByRole('search');
  await expect(search.getByRole('textbox')).toBeFocused();
  await page.keyboard.type('needle');
  await expect(search).toContainText('2 of 2');
  await app.shoot('search');
  await page.keyboard.press('Enter');
  await expect(search).toContainText('1 of 2');
  await expect(app.terminal).toContainText('Needle one');
  await app.button('Match case').click();
  await expect(search).toContainText('1 of 1');
  await search.getByRole('textbox').fill('haystack');
  await expect(search).toContainText('No match');
  await page.keyboard.press('Escape');
  await app.expectTerminalFocused();

  writeFiles(app.turnwise.home, { 'outside.txt': '' });
  symlinkSync(path.join(app.turnwise.home, 'outside.txt'), path.join(session.cwd, 'link.txt'));
  const paths = ['b/src/cart.ts', `${session.cwd}/src/cart.ts`, 'src', 'gone.ts', '~/outside.txt', 'link.txt', '\0'];
  const files = await api.terminal.findFiles({ sessionId: session.id, paths });
  expect(files).toEqual(['src/cart.ts', 'src/cart.ts', null, null, null, null, null]);

  await app.enter(`clear; printf '你好你好你好 \\033[1m%s\\033[0m\\n' src/cart.ts:250:3`);
  await expect(app.terminal).toContainText('你好 src/cart.ts');
  await expect(app.terminal).not.toContainText('printf');
  // xterm forgets a link when its row is drawn again, as it is for the prompt.
  await expect(app.terminal.locator('> div').nth(1)).toContainText('$');
  const box = (await app.terminal.getByText('src/cart.ts:250:3').boundingBox())!;
  const point = [box.x + box.width - 4, box.y + 5] as const;
  // It also keeps a row's links for as long as the pointer has been in no other row.
  await page.mouse.move(point[0], point[1] + 100);
  await page.mouse.move(...point, { steps: 3 });
  await expect(page.locator('.xterm-cursor-pointer')).toBeVisible();
  await page.keyboard.down('ControlOrMeta');
  await page.mouse.click(...point);
  await page.keyboard.up('ControlOrMeta');
  await expect(page.getByText('// row 250')).toBeInViewport();

  await app.button('Terminal', page.getByRole('group', { name: 'View' })).click();
  const rows = app.terminal.locator('> div');
  const before = await rows.count();
  await api.preferences.update({ terminalFont: { family: 'serif', size: 20 } });
  await expect(app.terminal).toHaveCSS('font-size', '20px');
  await expect.poll(() => rows.count()).toBeLessThan(before);
  await app.enter('echo "size $(stty size)"');
  await expect(app.terminal).toContainText(`size ${await rows.count()} `);
});

test('only a visible terminal holds a WebGL context, and one that is lost is replaced', async ({ app }) => {
  await app.startWithProject();
  const { page } = app;
  const { api } = await app.turnwise.connect();
  test.skip(!(await page.evaluate(() => !!new OffscreenCanvas(1, 1).getContext('webgl2'))), 'There is no WebGL here.');
  await app.newShell();
  await app.newShell();
  await page.evaluate(() => {
    const made = (window.contexts = new Set());
    const { getContext } = Object.getOwnPropertyDescriptors(HTMLCanvasElement.prototype);
    HTMLCanvasElement.prototype.getContext = function (...args) {
      const context = getContext.value.apply(this, args);
      if (args[0] === 'webgl2' && context) made.add(context);
      return context;
    };
  });
  const contexts = () =>
    page.evaluate(() => ({
      made: window.contexts.size,
      live: [...window.contexts].filter((gl) => !gl.isContextLost()).length,
    }));
  const lose = () => page.evaluate(() => [...window.contexts].at(-1).getExtension('WEBGL_lose_context').loseContext());

  await api.preferences.update({ terminalRenderer: 'webgl' });
  await expect.poll(contexts).toEqual({ made: 1, live: 1 });
  await expect(app.terminal).toHaveCount(0);
  await app.shortcut('BracketLeft');
  await expect.poll(contexts).toEqual({ made: 2, live: 1 });
  await app.shortcut('G');
  await expect.poll(contexts).toEqual({ made: 2, live: 0 });
  await app.shortcut('G');
  await expect.poll(contexts).toEqual({ made: 3, live: 1 });
  await app.expectTerminalFocused();
  await app.enter('echo "drawn $((6 * 7))"');
  await app.shoot('webgl');

  for (const made of [4, 5]) {
    await lose();
    await expect.poll(contexts).toEqual({ made, live: 1 });
    await expect(app.terminal).toHaveCount(0);
  }
  await lose();
  await expect(app.terminal).toContainText('drawn 42');
  await app.enter('echo "alive $((6 * 8))"');
  await expect(app.terminal).toContainText('alive 48');
});

import { expect } from '@playwright/test';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { MAX_UPLOAD_BYTES } from '../../shared/terminal';
import { readFiles, writeFiles } from '../support/repository';
import { test, type App } from './support/app';
import { IN_ELECTRON } from './support/host';

/** Starts a program that keeps every byte that it is sent. */
async function record(app: App) {
  await app.startWithProject({
    'record.cjs': `
      require('fs').writeFileSync('got', '');
      process.stdin.setRawMode(true).on('data', (bytes) => require('fs').appendFileSync('got', bytes));
      console.log('listening');`,
  });
  const session = await app.newShell();
  await app.enter('node record.cjs');
  await expect(app.terminal).toContainText('listening');
  return { session, got: () => readFiles(session.cwd).got };
}

test('Korean is neither doubled nor dropped, and shortcuts stand aside while it is composed', async ({ app }) => {
  const { got } = await record(app);
  const { page } = app;
  const cdp = await page.context().newCDPSession(page);
  const compose = async (...steps: string[]) => {
    for (const text of steps) {
      await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Process', windowsVirtualKeyCode: 229 });
      await cdp.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    }
  };
  const commit = (text: string) => cdp.send('Input.insertText', { text });

  // The last consonant of 한 moves on to the next syllable.
  await compose('ㅎ', '하', '한');
  await commit('하');
  await compose('나');
  await expect(page.locator('.composition-view')).toContainText('나');
  await app.shortcut('K');
  await expect(app.dialog).toHaveCount(0);
  await commit('나');
  await expect.poll(got).toBe('하나');

  // On a busy page, the key that commits a syllable arrives before any timer has run.
  await page.clock.install();
  let expected = '하나';
  for (const [key, bytes] of Object.entries({ 'Shift+Enter': '\x1b\r', Enter: '\r', Space: ' ', '.': '.' })) {
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 60_000);
    await compose('ㄱ', '그', '글');
    await commit('글');
    await page.keyboard.press(key);
    await page.clock.resume();
    await expect.poll(got).toBe((expected += `글${bytes}`));
  }
});

test("the desktop app's Zoom Out is left to its menu, and Ctrl+/ still sends ^_", async ({ app }) => {
  test.skip(process.platform === 'darwin', 'There the key is ⌘-, which no terminal takes.');
  const { got } = await record(app);
  const { page } = app;
  await page.evaluate(() => {
    window.desktop ??= {};
    addEventListener('keydown', (event) => event.code === 'Minus' && (window.zoomKey = event), true);
  });
  for (const key of ['Control+Shift+Minus', '#', 'Control+/', '#']) await page.keyboard.press(key);
  await expect.poll(got).toBe('#\x1f#');
  expect(await page.evaluate(() => window.zoomKey.defaultPrevented)).toBe(false);
});

test('a pasted image and a dropped file arrive as quoted paths', async ({ app }) => {
  const { session, got } = await record(app);
  const { page } = app;
  const paths = () => Array.from(got().matchAll(/'([^']+)' /g), (match) => match[1]);

  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(31, 17);
    canvas.getContext('2d').fillRect(0, 0, 9, 9);
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })]);
  });
  await app.shortcut('V');
  await expect.poll(paths).toEqual([expect.stringMatching(/\.png$/)]);
  const [image] = paths();
  expect(path.dirname(image)).toBe(app.turnwise.data.session(session.id));
  const png = readFileSync(image);
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(['PNG', 31, 17]);

  const cdp = await page.context().newCDPSession(page);
  const drop = async (...names: string[]) => {
    const data = { items: [], files: names.map((name) => path.join(app.turnwise.home, name)), dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await cdp.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
    }
  };
  writeFiles(app.turnwise.home, { 'my $(notes).txt': 'plums\n', 'empty.txt': '' });
  await drop('my $(notes).txt', 'empty.txt');
  await expect.poll(() => paths().length).toBe(3);
  expect(
    paths()
      .map((file) => readFileSync(file, 'utf8'))
      .slice(1),
  ).toEqual(['plums\n', '']);

  if (!IN_ELECTRON) {
    writeFileSync(path.join(app.turnwise.home, 'film.mov'), Buffer.alloc(MAX_UPLOAD_BYTES + 1));
    await drop('film.mov');
    await expect(page.getByText('film.mov is over 10 MB').first()).toBeVisible();
  }
  const { api } = await app.turnwise.connect();
  const sessionId = session.id;
  const base64 = Buffer.alloc(MAX_UPLOAD_BYTES + 1).toString('base64');
  await expect(api.terminal.upload({ sessionId, name: 'film.mov', base64 })).rejects.toThrow('is over 10 MB');
  const climbing = await api.terminal.upload({ sessionId, name: '../../up\r.txt', base64: '' });
  expect(path.dirname(climbing)).toBe(path.dirname(image));

  await api.sessions.close({ sessionId, removeWorktree: false, force: false });
  await api.snapshots.sweep({ early: session.projectId });
  expect(existsSync(image)).toBe(false);
});

test('what is typed before a new terminal appears is shown, stays, and reaches it @posix', async ({ app }) => {
  const root = await app.startWithProject();
  const first = await app.newShell();
  // Git runs this as it makes the worktree, which holds the terminal back.
  const hook = path.join(root, '.git/hooks/post-checkout');
  const go = path.join(app.turnwise.home, 'go');
  writeFiles(root, { '.git/hooks/.keep': '' });
  writeFileSync(hook, `#!/bin/sh\nuntil [ -e '${go}' ]; do sleep 0.05; done\n`, { mode: 0o755 });

  await app.button('New shell session').click();
  await app.enter('echo "queued $((2 * 3))"');
  await app.page.keyboard.type('echo "early');
  const field = app.page.getByLabel('Early prompt');
  await expect(field).toHaveValue('echo "early');
  await expect(app.page.getByRole('list', { name: 'Queued prompts' })).toContainText('echo "queued');

  await app.shortcut('BracketLeft');
  await expect(app.page).toHaveTitle(`${first.name} – Turnwise`);
  await app.page.reload();
  await app.expectTerminalFocused();
  await app.shortcut('BracketRight');
  await expect(field).toBeFocused();
  await app.page.keyboard.type(' $((6 * 7))');
  writeFileSync(go, '');
  await expect(app.terminal).toContainText(/queued 6.*echo "early/);
  await expect(field).toBeHidden();
  await app.enter(' bird"');
  await expect(app.terminal).toContainText('early 42 bird');
  expect(await app.sessions()).toHaveLength(2);
});

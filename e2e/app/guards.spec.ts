import { expect } from '@playwright/test';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MAX_MESSAGE_BYTES } from '../../shared/limits';
import { apiUrl } from '../../shared/transport';
import { readFiles, writeFiles } from '../support/repository';
import { test, type App } from './support/app';
import { IN_ELECTRON } from './support/host';

/** Runs a program that prints `output`. The function that it returns gives all that the program has been sent. */
async function record(app: App, output: string) {
  await app.startWithProject();
  const { cwd } = await app.newShell();
  writeFiles(cwd, {
    'record.cjs': `
      process.stdin.setRawMode(true).on('data', (bytes) => {
        require('fs').appendFileSync('got', bytes);
        if (bytes.includes('#')) process.stdout.write('recorded', () => process.exit());
      });
      process.stdout.write(${JSON.stringify(output)} + 'listening');`,
  });
  await app.page.evaluate(() => navigator.clipboard.writeText('sesame'));
  await app.enter('clear; node record.cjs');
  await expect(app.terminal).toContainText('listening');
  return async () => {
    await app.page.keyboard.press('#');
    await expect(app.terminal).toContainText('recorded');
    return readFiles(cwd).got;
  };
}

const paste = (app: App, text: string, times = 1) =>
  app.page.locator('.xterm textarea').evaluate(
    (input, given) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', given.text.repeat(given.times));
      input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    },
    { text, times },
  );

test('a program can neither read the clipboard nor have its own title typed back', async ({ app }) => {
  const queries = ['c', 'p', 's0', ''].flatMap((from) => [`\x1b]52;${from};?\x07`, `\x1b]52;${from};?\x1b\\`]);
  const got = await record(app, `${queries.join('')}\x1b]2;title\x07\x1b[21t\x1b[20t`);
  expect(await got()).toBe('#');
  expect(await app.host.readClipboard()).toBe('sesame');
});

test('a paste cannot end itself early, and one over the limit is refused whole', async ({ app }) => {
  const got = await record(app, '\x1b[?2004h');
  await paste(app, 'x', MAX_MESSAGE_BYTES + 1);
  await expect(app.page.getByText('over the limit of 16 MB for one message').first()).toBeVisible();
  await paste(app, 'a\x1b[201~b');
  expect(await got()).toBe('\x1b[200~a␛[201~b\x1b[201~#');
});

test('of the links that a program prints, only those to the web open', async ({ app }) => {
  const links = {
    Script: 'javascript:void(0)',
    Local: 'file:///tmp',
    Editor: 'vscode://file/x',
    Web: 'https://example.test/',
  };
  const lines = Object.entries(links).map(([name, url]) => `\x1b]8;;${url}\x07${name}-link\x1b]8;;\x07\r\n`);
  await record(app, lines.join(''));
  const opened = [];
  await app.page.exposeFunction('noteOpened', (url) => opened.push(url));
  await app.page.evaluate(() => void (window.open = window.noteOpened));
  await app.page.keyboard.down('ControlOrMeta');
  for (const name of Object.keys(links)) {
    const box = (await app.terminal.getByText(`${name}-link`).boundingBox())!;
    await app.page.mouse.move(box.x + 20, box.y + 5, { steps: 3 });
    await app.page.mouse.click(box.x + 20, box.y + 5);
  }
  await expect.poll(() => opened).toEqual([links.Web]);
});

test('the page runs no injected script and frames only loopback, whose pages cannot reach the engine @main', async ({
  app,
}) => {
  test.skip(IN_ELECTRON, 'The desktop app goes to no other page.');
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.setHeader('Content-Type', 'text/html').end('<title>Another</title>');
  }).listen(0, '127.0.0.1');
  await once(server.unref(), 'listening');
  const other = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await app.startWithProject();
  await app.newShell();
  expect(app.faults).toEqual([]);

  await app.page.evaluate((url) => {
    const markup = `
      <script>document.title = 'ran'</script><script src="${url}/script"></script>
      <img src="${url}/image" onerror="document.title = 'ran'"><iframe src="http://elsewhere.invalid/frame"></iframe>
      <link rel="stylesheet" href="${url}/style"><form action="${url}/form"></form>`;
    document.body.append(document.createRange().createContextualFragment(markup));
    document.querySelector<HTMLFormElement>('body > form')!.submit();
    fetch(`${url}/fetch`).catch(() => {});
  }, other);
  const breaches = [
    'script-src-elem',
    'script-src-attr',
    'img-src',
    'frame-src',
    'style-src-elem',
    'form-action',
    'connect-src',
  ];
  await expect.poll(() => app.faults).toEqual(expect.arrayContaining(breaches.map((name) => `Breach of ${name}`)));
  expect(await app.page.title()).not.toBe('ran');
  expect(asked).toEqual([]);

  const { host, hash } = new URL(app.url);
  await app.page.goto(other);
  const socket = app.page.evaluate(
    (url) =>
      new Promise((resolve) => {
        const attempt = new WebSocket(url);
        for (const type of ['open', 'error']) attempt.addEventListener(type, () => resolve(type));
      }),
    apiUrl(host, hash.replace('#token=', '')),
  );
  expect(await socket).toBe('error');
  await expect.poll(() => app.faults.join()).toContain('403');
  await app.page.evaluate(
    (src) => document.body.append(Object.assign(document.createElement('iframe'), { src })),
    app.url,
  );
  await expect.poll(() => app.faults.join()).toContain("frame-ancestors 'none'");
  server.close();
  app.faults = [];
});

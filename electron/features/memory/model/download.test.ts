import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fetchModel } from './download';
import { isFetchDue, modelStatus, PARTIAL_FILE } from './files';

const CONTENT = { 'small.json': '{}', weights: 'w'.repeat(1000) };
const describeFile = (text) => ({ bytes: text.length, sha256: createHash('sha256').update(text).digest('hex') });
const model = {
  repository: 'owner/name',
  revision: 'abc',
  files: Object.fromEntries(Object.entries(CONTENT).map(([name, text]) => [name, describeFile(text)])),
};

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Like Hugging Face, it redirects to where the bytes are. */
async function hub() {
  const folder = path.join(mkdtempSync(path.join(tmpdir(), 'turnwise-model-')), 'model');
  onTestFinished(() => rmSync(path.dirname(folder), { recursive: true }));
  const state = { asked: [], send: (response, name) => response.end(CONTENT[name]) };
  const url = await listening(
    createServer(({ url }, response) => {
      if (url.startsWith('/bytes/')) return state.send(response, path.basename(url));
      state.asked.push(url);
      response.writeHead(302, { location: `/bytes/${path.basename(url)}` }).end();
    }),
  );
  const fetch = (env?) => fetchModel(folder, { HF_ENDPOINT: url, ...env }, model);
  return Object.assign(state, { url, folder, fetch, status: () => modelStatus(folder, model) });
}

test('the model is fetched at its revision, with progress, and only what is missing or damaged is fetched again', async () => {
  const server = await hub();
  const whole = server.send;
  let finish;
  server.send = (response, name) => {
    if (name !== 'weights') return whole(response, name);
    response.write('w'.repeat(400));
    finish = () => response.end('w'.repeat(600));
  };
  expect(server.status()).toEqual({ state: 'missing', total: 1002, problem: null });
  const fetching = server.fetch();
  await expect.poll(server.status).toEqual({ state: 'fetching', done: 402, total: 1002 });
  finish();
  await fetching;
  expect([server.status(), readdirSync(server.folder)]).toEqual([{ state: 'ready' }, ['small.json', 'weights']]);
  expect(server.asked.splice(0)).toEqual(['small.json', 'weights'].map((name) => `/owner/name/resolve/abc/${name}`));

  server.send = whole;
  writeFileSync(path.join(server.folder, 'weights'), 'x'.repeat(1000));
  await server.fetch();
  expect(server.asked).toEqual(['/owner/name/resolve/abc/weights']);
  expect(readFileSync(path.join(server.folder, 'weights'), 'utf8')).toBe(CONTENT.weights);
});

test.for([
  ['has the wrong hash', (response) => response.end('other')],
  ['status 403', (response) => response.writeHead(403).end()],
  ['other side closed', (response) => response.destroy()],
] as const)(
  'a download that fails (%s) leaves no file, says why, and is not repeated at once',
  async ([cause, send]) => {
    const server = await hub();
    server.send = send;
    expect([isFetchDue(server.folder, {}), isFetchDue(server.folder, { HF_HUB_OFFLINE: '1' })]).toEqual([true, false]);
    await expect(server.fetch()).rejects.toThrow(cause);
    expect(server.status()).toMatchObject({ state: 'missing', problem: expect.stringContaining(cause) });
    expect([readdirSync(server.folder), isFetchDue(server.folder, {})]).toEqual([['problem.txt'], false]);
  },
);

test('downloads at once fetch each file once, and what an interrupted one left is removed', async () => {
  const server = await hub();
  await Promise.all([server.fetch(), server.fetch(), server.fetch()]);
  writeFileSync(path.join(server.folder, PARTIAL_FILE), 'half');
  await server.fetch();
  expect([server.asked.length, readdirSync(server.folder)]).toEqual([2, ['small.json', 'weights']]);
});

test.for(['http://', ''])("it goes through the user's proxy, named as %s127.0.0.1", async (scheme) => {
  const server = await hub();
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    const upstream = connect(Number(new URL(server.url).port), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    for (const end of [socket, upstream]) end.on('error', () => {});
    socket.pipe(upstream).pipe(socket);
  });
  await server.fetch({
    HF_ENDPOINT: 'http://hub.invalid',
    http_proxy: (await listening(proxy)).replace('http://', scheme),
  });
  expect([server.status(), new Set(tunnels)]).toEqual([{ state: 'ready' }, new Set(['hub.invalid:80'])]);
});

import { once } from 'node:events';
import { statSync } from 'node:fs';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { startWorld } from '../../e2e/support/world';
import { MAX_PROMPT_LENGTH } from '../../shared/contract';
import { apiUrl, terminalUrl } from '../../shared/transport';

async function setUp() {
  const world = await startWorld();
  const url = new URL(world.engine.url);
  return { ...world, host: url.host, token: url.hash.replace('#token=', ''), session: await world.open() };
}

async function tryOpen(url, headers = {}) {
  const socket = new WebSocket(url, { headers });
  return once(socket, 'open').then(
    () => (socket.close(), 'open'),
    ({ message }) => message.slice(-3),
  );
}

test("a socket needs the token, and the app's own Host and Origin", async () => {
  const { turnwise, host, token, session } = await setUp();
  for (const url of [(given) => apiUrl(host, given), (given) => terminalUrl(host, given, session.id)]) {
    expect(await tryOpen(url(token), { origin: `http://${host}` })).toBe('open');
    expect(await tryOpen(url(''))).toBe('403');
    expect(await tryOpen(url(token.slice(1)))).toBe('403');
    expect(await tryOpen(url(token), { origin: 'http://127.0.0.1:3000' })).toBe('403');
    expect(await tryOpen(url(token), { host: 'example.com', origin: 'http://example.com' })).toBe('403');
  }
  expect(await tryOpen(terminalUrl(host, token, 'nobody'))).toBe('404');
  expect(statSync(turnwise.data.endpoint).mode & 0o777).toBe(0o600);
});

test('pages carry a content security policy, and a foreign Host gets none', async () => {
  const { host } = await setUp();
  const fetchAs = async (headers) => (await once(get(`http://${host}/`, { headers }), 'response'))[0].resume();
  expect((await fetchAs({})).headers['content-security-policy']).toContain("default-src 'none'");
  expect((await fetchAs({ host: 'example.com' })).statusCode).toBe(403);
});

test('a malformed or oversized message harms nothing else', async () => {
  const { api, host, token, session } = await setUp();
  const socket = new WebSocket(terminalUrl(host, token, session.id));
  await once(socket, 'open');
  socket.send('{"type":"resize","cols":-1}');
  expect((await once(socket, 'close'))[0]).toBe(1008);
  const text = 'x'.repeat(MAX_PROMPT_LENGTH + 1);
  await expect(api.queue.add({ ...session, text })).rejects.toThrow(/over the limit of 100000 characters/);
  expect(await session.now()).toMatchObject({ state: 'idle', queue: [] });
});

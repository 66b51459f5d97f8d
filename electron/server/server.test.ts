import { once } from 'node:events';
import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { startWorld } from '../../e2e/support/world';
import { MAX_CONFIG_BYTES, MAX_MESSAGE_BYTES, MAX_PATCH_BYTES, MAX_PROMPT_LENGTH } from '../../shared/limits';
import { apiUrl, terminalUrl } from '../../shared/transport';

async function setUp() {
  const world = await startWorld();
  const url = new URL(world.engine.url);
  const ask = async (route, options = {}) => {
    const sent = request({ host: url.hostname, port: url.port, path: route, agent: false, ...options }).end();
    const [response] = await once(sent, 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  const token = url.hash.replace('#token=', '');
  return { ...world, ask, host: url.host, port: Number(url.port), token, session: await world.open() };
}

async function tryOpen(url, headers = {}) {
  const socket = new WebSocket(url, { headers });
  return once(socket, 'open').then(
    () => (socket.close(), 'open'),
    ({ message }) => message.slice(-3),
  );
}

async function closeCodeAfter(url, message) {
  const socket = new WebSocket(url);
  await once(socket, 'open');
  socket.send(message);
  return (await once(socket, 'close'))[0];
}

test("every route needs the app's own Host and Origin, and all but the page and its greeting a token", async () => {
  const { ask, host, port, token, session } = await setUp();
  const foreign = [
    { origin: 'http://127.0.0.1:3000' },
    { origin: 'null' },
    { origin: `https://${host}` },
    { host: `example.com:${port}` },
    { host: `localhost.example.com:${port}`, origin: `http://localhost.example.com:${port}` },
  ];
  for (const url of [
    (given) => apiUrl(host, given),
    (given) => terminalUrl(host, given, session.id),
    (given) => terminalUrl(host, given, session.id, '1'),
    (given) => `ws://${host}/control?token=${given}`,
  ]) {
    expect(await tryOpen(url(token), { origin: `http://${host}` })).toBe('open');
    for (const wrong of ['', token.slice(1)]) expect(await tryOpen(url(wrong))).toBe('403');
    for (const headers of foreign) expect(await tryOpen(url(token), headers)).toBe('403');
  }
  expect(await tryOpen(terminalUrl(host, token, 'nobody'))).toBe('404');

  for (const route of ['/', `/hello?token=${token}`, '/mcp', `/api?token=${token}`]) {
    for (const headers of foreign) expect(await ask(route, { headers })).toMatchObject({ status: 403, body: '' });
  }
  for (const headers of [{}, { authorization: `Bearer ${token}` }]) {
    expect((await ask('/mcp', { method: 'POST', headers })).status).toBe(403);
  }
  expect(Object.keys(JSON.parse((await ask('/hello?token=wrong')).body))).toEqual(['version', 'run', 'proof']);
  expect(JSON.parse((await ask(`/hello?token=${token}`)).body)).toHaveProperty('key');
  expect((await ask('/')).headers['content-security-policy']).toContain("default-src 'none'; script-src 'self';");
});

test.skipIf(process.platform === 'win32')('only the user can read the files that hold the token', async () => {
  const { data } = (await startWorld()).turnwise;
  for (const file of [data.endpoint, data.identity]) expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('a malformed request harms nothing', async () => {
  const { host, port, token, session } = await setUp();
  for (const bytes of ['\0\0\0\r\n\r\n', 'GET / HTTP/1.0\r\n\r\n', `GET http://[ HTTP/1.0\r\nHost: ${host}\r\n\r\n`]) {
    expect(await text(connect(port, '127.0.0.1').end(bytes))).toMatch(/^HTTP\/1.1 4/);
  }

  expect(await closeCodeAfter(terminalUrl(host, token, session.id), '{"type":"resize","cols":-1}')).toBe(1008);
  const socket = new WebSocket(apiUrl(host, token));
  await once(socket, 'open');
  for (const message of ['{', 'null', '{"i":1,"t":9}', Buffer.from([255, 0])]) socket.send(message);
  socket.send('{"i":"last","p":{"u":"/projects/list"}}');
  await new Promise((resolve) => socket.on('message', (data: Buffer) => data.includes('"shop"') && resolve(0)));
  socket.close();
  expect(await session.now()).toMatchObject({ state: 'idle' });
});

test('input past a limit is refused by name, and the connection and the data stay @slow', async () => {
  const { turnwise, repository, api, project, host, token, session } = await setUp();
  const { sessionId, cwd } = session;
  const over = (limit) => 'x'.repeat(limit + 1);
  await expect(api.queue.add({ sessionId, text: over(MAX_PROMPT_LENGTH) })).rejects.toThrow(
    'A prompt can have at most 100,000 characters',
  );
  await expect(api.queue.add({ sessionId, text: over(MAX_MESSAGE_BYTES) })).rejects.toThrow('16 MB for one message');
  expect(await closeCodeAfter(apiUrl(host, token), over(MAX_MESSAGE_BYTES + 100_000))).toBe(1009);
  await expect(api.sessions.rename({ sessionId, name: over(200) })).rejects.toThrow('at most 200 characters');
  await expect(api.goal.set({ sessionId, condition: over(4000) })).rejects.toThrow('4,000');
  await expect(api.projects.add({ folder: over(4096) })).rejects.toThrow('at most 4,096 characters');

  await api.settings.update({ editor: { command: 'vi', args: [] } });
  const settings = readFileSync(turnwise.data.settings, 'utf8');
  await expect(api.settings.update({ editor: { command: over(MAX_CONFIG_BYTES), args: [] } })).rejects.toThrow('1 MB');
  expect(readFileSync(turnwise.data.settings, 'utf8')).toBe(settings);
  const config = path.join(repository, '.turnwise.json');
  writeFileSync(config, '{}');
  truncateSync(config, MAX_CONFIG_BYTES + 1);
  expect((await api.checks.config({ projectId: project.id })).problem).toContain('over the limit of 1 MB');
  writeFileSync(config, '['.repeat(100_000));
  expect((await api.checks.config({ projectId: project.id })).problem).toContain('nested over the limit of 100 levels');

  const full = `{} //${'x'.repeat(MAX_CONFIG_BYTES - 10)}`;
  writeFileSync(config, full);
  writeFileSync(path.join(repository, 'Makefile'), 'lint:\n');
  await expect(api.checks.adopt({ projectId: project.id, names: ['lint'] })).rejects.toThrow('would be over the limit');
  expect(readFileSync(config, 'utf8')).toBe(full);

  const large = `${'x'.repeat(1023)}\n`.repeat(MAX_PATCH_BYTES / 1024 / 32);
  await session.turn(Object.fromEntries(Array.from({ length: 33 }, (_, n) => [`${n}.txt`, large])));
  expect(await turnwise.run(['diff', '1'], cwd)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('The patch is over the limit of 128 MB'),
  });
  expect(await session.now()).toMatchObject({ state: 'idle', queue: [], name: session.name });
});

test('the refusal of a stream reaches the user in its own words', async () => {
  const { api } = await startWorld();
  await expect((await api.tasks.watch({ taskId: 'gone' })).next()).rejects.toThrow('There is no task "gone".');
});

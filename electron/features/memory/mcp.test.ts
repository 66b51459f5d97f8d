import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { script } from '../../../e2e/support/script';
import { startWorld } from '../../../e2e/support/world';
import { apiUrl, terminalUrl } from '../../../shared/transport';

/** Stands in for Claude Code: it notes its arguments, and waits for a line. */
const AGENT = `[ "$1" = --help ] && exec echo --mcp-config
printf '%s\\n' "$@" > "$HOME/$TURNWISE_SESSION"
echo ready
read -r line`;

async function setUp() {
  const world = await startWorld({ 'cart.ts': 'total\n' });
  const { bin, home } = world.turnwise;
  script(path.join(bin, 'claude'), AGENT);
  async function launch() {
    const session = await world.open({ agent: 'claude' });
    await expect.poll(session.screen).toContain('ready');
    return { session, args: readFileSync(path.join(home, session.id), 'utf8').trim().split('\n') };
  }
  const { session, args } = await launch();
  const { url, headers } = JSON.parse(readFileSync(args[1], 'utf8')).mcpServers.turnwise;

  async function post(message, overrides = {}) {
    const types = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const sent = request(url, { method: 'POST', agent: false, headers: { ...types, ...headers, ...overrides } });
    const [response] = await once(sent.end(message), 'response');
    return { status: response.statusCode, body: await text(response) };
  }
  async function call(name, input) {
    const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
    const { result } = JSON.parse(/{.*}/.exec((await post(JSON.stringify(message))).body)[0]);
    return `${result.isError ? 'Error: ' : ''}${result.content[0].text}`;
  }
  return { ...world, launch, session, args, url, token: headers.Authorization.slice('Bearer '.length), post, call };
}

test('a miss is a result, and bad input an error that says why', async () => {
  const { call, post, repository, turnwise } = await setUp();
  const question = 'Where is the total?';
  expect(await call('ask', { question })).toMatch(/^No chart answers.*chart it/);
  expect(await call('chart', { question, files: [path.join(repository, 'cart.ts')] })).toMatch(/^Error: .*outside/);
  expect(await call('chart', { question, files: 'cart.ts' })).toMatch(/^Error: .*files/s);
  expect(await call('unchart', { id: '00000000' })).toBe('Error: There is no chart 00000000.');
  expect((await post('{')).status).toBe(400);
  expect((await post('{', { 'content-length': 2 ** 20 + 1 })).status).toBe(413);
  expect(await call('chart', { question, files: ['cart.ts'], details: 'At the top.' })).toMatch(/^Charted/);
  expect(JSON.parse(await call('ask', { question }))).toMatchObject({ files: ['cart.ts'], details: 'At the top.' });
  const damaged = path.join(turnwise.data.memory, readdirSync(turnwise.data.memory)[0], 'charts/cut.md');
  writeFileSync(damaged, '---');
  expect(await call('ask', { question })).toContain(`}\nSkipped ${damaged}: It has no front matter`);
});

test("a launch's credential is private, opens only the memory, and ends with the launch @slow @posix", async () => {
  const { api, engine, launch, session, args, url, token, post } = await setUp();
  const ping = async (headers) => (await post('{"jsonrpc":"2.0","id":1,"method":"ping"}', headers)).status;
  const { host } = new URL(url);
  expect(args.join(' ')).not.toContain(token);
  expect(statSync(args[1]).mode & 0o777).toBe(0o600);
  expect(await ping()).toBe(200);
  expect(await ping({ Authorization: '' })).toBe(403);
  expect(await ping({ Authorization: `Bearer ${engine.url.split('#token=')[1]}` })).toBe(403);
  expect(await ping({ origin: 'http://127.0.0.1:3000' })).toBe(403);
  expect(await ping({ host: 'example.com' })).toBe(403);
  for (const socket of [apiUrl(host, token), terminalUrl(host, token, session.id)]) {
    await expect(once(new WebSocket(socket), 'open')).rejects.toThrow('403');
  }

  await session.keys('\r');
  await expect.poll(() => existsSync(args[1])).toBe(false);
  expect(await ping()).toBe(403);

  await api.settings.update({ memory: { agents: false } });
  expect((await launch()).args).not.toContain('--mcp-config');
});

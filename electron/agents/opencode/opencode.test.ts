import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { Screen } from '../../terminal/screen';
import { outline } from '../testing';
import { opencode } from './opencode';

const request = { cwd: '/', env: {}, scratch: '/', help: '--port --hostname', args: [], addDirs: [] };
const launchWith = (changes) => opencode.launch({ ...request, ...changes });

test('opens a port on loopback alone, behind a password of its own', async () => {
  const [one, two] = [await launchWith({ prompt: '-x' }), await launchWith({ args: ['-c'], conversation: 'ses_1' })];
  const server = ['--port', expect.stringMatching(/^\d+$/), '--hostname', '127.0.0.1'];
  expect(one.args).toEqual([...server, '--prompt=-x ']);
  expect(two.args).toEqual([...server, '--session', 'ses_1']);
  expect(one.env.OPENCODE_SERVER_PASSWORD).toMatch(/^[\da-f]{48}$/);
  expect(one.env).not.toEqual(two.env);
});

test("further folders join the user's own settings", async () => {
  const own = '{ "model": "m", /* mine */ "permission": { "bash": "ask", "external_directory": "deny" } }';
  const { env } = await launchWith({ addDirs: ['/lib'], env: { OPENCODE_CONFIG_CONTENT: own } });
  expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT)).toEqual({
    model: 'm',
    permission: { bash: 'ask', external_directory: { '*': 'deny', '/lib/**': 'allow' } },
  });
});

test("uses the user's port and password, and after a broken stream asks what it missed", async () => {
  const streams = [];
  const credentials = new Set();
  let statuses = { ses_1: { type: 'busy' } };
  const server = http.createServer((request, response) => {
    credentials.add(atob(request.headers.authorization.replace('Basic ', '')));
    if (request.url === '/session/status') return void response.end(JSON.stringify(statuses));
    streams.push(response);
    response.write('data: {"type":"server.connected"}\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const args = [`--port=${server.address().port}`];
  const launch = await launchWith({ args, env: { OPENCODE_SERVER_PASSWORD: 'mine' } });
  const events = [];
  const screen = new Screen({ cols: 80, rows: 24 }, () => {});
  onTestFinished(launch.follow({ pid: 1, screen }, (event) => events.push(event)));

  await expect.poll(() => outline(events)).toEqual(['working']);
  statuses = {};
  streams[0].destroy();
  await expect.poll(() => outline(events)).toEqual(['working', 'idle']);
  expect([...credentials]).toEqual(['opencode:mine']);
  expect(launch.args).toEqual([...args, '--hostname', '127.0.0.1']);
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { shareEngine, startWorld } from '../../../e2e/support/world';
import { askFraming } from './framing';

shareEngine();

const SERVER = "require('http').createServer((_, to) => to.end(process.cwd())).listen(process.env.PORT, '127.0.0.1')";
const withRun = (run) => startWorld({ 'server.cjs': SERVER, '.turnwise.json': JSON.stringify({ run }) });

test("each session's server runs on its own port, beside its shells, and only once it is trusted", async () => {
  const { turnwise, api, repository, open } = await withRun('node server.cjs');
  const [one, other] = [await open(), await open()];
  const run = (session, ...args) => turnwise.run(['run', '--session', session.id, ...args]);
  await expect(api.run.start(one)).rejects.toThrow('not trusted');
  expect((await turnwise.run(['trust'], repository)).stdout).toBe('run: node server.cjs\n');
  for (const tab of ['1', '2']) await api.terminal.openShell({ ...one, tab });

  for (const session of [one, other]) {
    // Another test's engine may be trying a later port of the same range at this moment.
    const [url] = (await run(session)).stdout.split('\n');
    expect(url).toBe(`http://127.0.0.1:${session.port}/`);
    expect(await (await fetch(url)).text()).toBe(session.cwd);
  }
  await api.terminal.closeShell({ ...one, tab: '1' });
  expect(await one.now()).toMatchObject({
    terminals: [{ tab: '2' }, { tab: 'run', running: true }],
    shell: { tab: '2' },
  });
  await run(one, '--stop');
  expect(await one.now()).toMatchObject({ terminals: [{ tab: '2', running: true }], listening: [] });
  await api.sessions.close(other);
  for (const { port } of [one, other]) await expect(fetch(`http://127.0.0.1:${port}`)).rejects.toThrow('fetch failed');
});

test('a server that fails says why, and any port of a process in the session is found @posix', async () => {
  const { turnwise, repository, open } = await withRun('echo no database; exit 3');
  await turnwise.run(['trust'], repository);
  const [session, other] = [await open(), await open()];
  expect(await turnwise.run(['run', '--session', session.id])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no database\n.*code 3/),
  });
  await session.keys('PORT=0 node server.cjs\r');
  await expect.poll(async () => (await session.now()).listening).toHaveLength(1);
  expect(await (await fetch((await session.now()).listening[0].url)).text()).toBe(session.cwd);
  expect((await other.now()).listening).toEqual([]);
});

test.for([
  [{}, 'allowed'],
  [{ 'x-frame-options': 'SAMEORIGIN' }, 'forbidden'],
  [{ 'content-security-policy': "default-src 'self'; frame-ancestors 'self'" }, 'forbidden'],
  [{ 'content-security-policy': 'frame-ancestors http://127.0.0.1:*', 'x-frame-options': 'DENY' }, 'allowed'],
  [{ location: '/denied' }, 'forbidden'],
  [{ location: 'https://sign-in.invalid/' }, 'forbidden'],
])('framing a page with %j is %s', async ([headers, status]) => {
  const server = createServer(({ url }, response) =>
    (url === '/'
      ? response.writeHead(headers.location ? 302 : 200, headers)
      : response.writeHead(200, { 'x-frame-options': 'DENY' })
    ).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  expect(await askFraming(`http://127.0.0.1:${server.address().port}/`, 'http://127.0.0.1:5000')).toMatchObject({
    status,
  });
});

// @module-tag posix
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { firstUnlessFull } from '../../e2e/support/depth';
import { startWorld } from '../../e2e/support/world';
import { terminalUrl } from '../../shared/transport';

test('a session says when a program runs in its side shell or in its own @slow', async () => {
  const { turnwise, api, open } = await startWorld();
  const session = await open();
  const { endpoint } = await turnwise.connect();
  await api.terminal.openShell(session);
  const side = new WebSocket(terminalUrl(`127.0.0.1:${endpoint.port}`, endpoint.token, session.id, '1'));
  await once(side, 'open');
  const inUse = () => expect.poll(async () => (await session.now()).shellInUse);

  for (const type of [(text) => side.send(Buffer.from(text)), session.keys]) {
    await type('head -n 1\r');
    await inUse().toBe(true);
    await type('line\r');
    await inUse().toBe(false);
  }

  side.send(Buffer.from('cat\r'));
  await inUse().toBe(true);
  await api.terminal.closeShell(session);
  await inUse().toBe(false);
});

test.for(
  firstUnlessFull([
    ['a script of the same shell', "sh -c 'cat; :'\r", '\x04'],
    ['a pipeline whose first program has ended', 'echo | sleep 600\r', '\x03'],
    ['a background job', 'sleep 600 &\r', 'kill -9 $!; wait\r'],
    ['a program after the shell was replaced by another', 'exec bash --norc\rcat\r', '\x04'],
  ]),
)('%s counts until it ends', async ([, start, end]) => {
  const session = await (await startWorld()).open();
  await session.keys(start);
  await expect.poll(async () => (await session.now()).shellInUse).toBe(true);
  await session.keys(end);
  await expect.poll(async () => (await session.now()).shellInUse).toBe(false);
});

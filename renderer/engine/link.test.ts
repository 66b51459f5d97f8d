import { createORPCClient, ORPCError } from '@orpc/client';
import { os } from '@orpc/server';
import { RPCHandler } from '@orpc/server/ws';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { ConnectionLost, isOutage, linkOver } from './link';

const once = (emitter, event) => new Promise((resolve) => emitter.once(event, resolve));

async function connect() {
  const never = new Promise(() => {});
  const handler = new RPCHandler({
    echo: os.handler(({ input }) => input),
    refuse: os.handler(() => Promise.reject(new ORPCError('BAD_REQUEST', { message: 'No such session.' }))),
    fail: os.handler(() => Promise.reject(new Error('A fault.'))),
    hang: os.handler(() => never),
    watch: os.handler(async function* () {
      yield 'first';
      await never;
    }),
  });
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const websocket = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const socket = await once(server, 'connection');
  await handler.upgrade(socket);
  onTestFinished(() => {
    socket.terminate();
    server.close();
  });
  return { api: createORPCClient(linkOver(websocket)), cut: () => socket.terminate() };
}

test('a refusal and an error of the page keep their own words', async () => {
  const { api } = await connect();
  await expect(api.refuse()).rejects.toThrow('No such session.');
  const circular = {};
  circular.self = circular;
  await expect(api.echo(circular)).rejects.toThrow(/circular/);
  expect(await api.echo('still connected')).toBe('still connected');
});

test('a fault of the engine is no outage', async () => {
  const { api, cut } = await connect();
  expect(await api.fail().catch(isOutage)).toBe(false);
  cut();
  expect(await api.hang().catch(isOutage)).toBe(true);
});

test('a closed socket fails a waiting call, an open stream and a later call as a lost connection', async () => {
  const { api, cut } = await connect();
  const stream = await api.watch();
  expect(await stream.next()).toEqual({ done: false, value: 'first' });
  const waiting = Promise.allSettled([api.hang(), stream.next()]);
  cut();
  expect((await waiting).map(({ reason }) => reason)).toEqual([expect.any(ConnectionLost), expect.any(ConnectionLost)]);
  await expect(api.echo('late')).rejects.toThrow(ConnectionLost);
});

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../e2e/support/repository';
import { newWorld, startWorld } from '../../e2e/support/world';

/** `fetch`, `http`, `tls` and `ws` all connect through this method. */
const NOTE_CONNECTIONS = `
const { Socket } = require('node:net');
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [{ host, port }] = args.flat();
  require('node:fs').appendFileSync(__dirname + '/connections', host + ':' + port + '\\n');
  return connect.apply(this, args);
};`;

test('from start to stop, the only connection is that of the command to its engine', async () => {
  const turnwise = newWorld();
  writeFiles(turnwise.root, { 'note.cjs': NOTE_CONNECTIONS });
  turnwise.env.NODE_OPTIONS = `--require ${JSON.stringify(path.join(turnwise.root, 'note.cjs'))}`;
  const { repository, engine, open } = await startWorld(undefined, turnwise);
  git(repository, 'config', 'user.name', 'Test');
  git(repository, 'config', 'user.email', 'test@example.com');
  const session = await open();
  await session.turn({ 'cart.ts': 'cart\n' }, 'Add a cart');
  const question = 'Where is the cart?';
  for (const command of [
    ['memory', 'chart', '--file=cart.ts', question],
    ['memory', 'ask', question],
    ['land'],
    ['close'],
    ['stop'],
  ]) {
    await turnwise.json(command, session.cwd);
  }
  const connections = readFileSync(path.join(turnwise.root, 'connections'), 'utf8').trim().split('\n');
  expect(new Set(connections)).toEqual(new Set([new URL(engine.url).host]));
});

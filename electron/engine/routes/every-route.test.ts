import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { isContractProcedure } from '@orpc/contract';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { z } from 'zod';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { git, readFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';
import { contract } from '../../../shared/contract';
import { apiUrl } from '../../../shared/transport';

function routesOf(router, at = []) {
  if (isContractProcedure(router)) return [{ name: at.join('/'), schema: router['~orpc'].inputSchema }];
  return Object.entries(router).flatMap(([key, part]) => routesOf(part, [...at, key]));
}

const STOP = 'engine/stop';
const ROUTES = routesOf(contract);

const callOf = (name) => JSON.stringify({ i: name, p: { u: `/${name}` } });

/** A client's text frame, whose mask of zeros leaves the payload as it is. */
const frame = (payload) =>
  Buffer.concat([Buffer.from([0x81, 0x80 + payload.length, 0, 0, 0, 0]), Buffer.from(payload)]);

test('no route of the contract answers without the token, to a foreign page, or over plain HTTP @slow', async () => {
  const { engine, api } = await startWorld();
  const { host, port, hash } = new URL(engine.url);
  const token = hash.replace('#token=', '');
  const request = (line, headers, body = Buffer.alloc(0)) => {
    const fields = Object.entries({ host, ...headers }).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    const socket = connect(Number(port), '127.0.0.1');
    socket.write(Buffer.concat([Buffer.from(`${line} HTTP/1.1\r\n${fields.join('')}\r\n`), body]));
    return socket;
  };
  // The call follows the handshake without waiting for its answer.
  const call = (name, given, headers = {}) => {
    const key = btoa('sixteen bytes ok');
    const upgrade = {
      connection: 'Upgrade',
      upgrade: 'websocket',
      'sec-websocket-version': 13,
      'sec-websocket-key': key,
    };
    return request(`GET /api?token=${given}`, { ...upgrade, ...headers }, frame(callOf(name)));
  };
  const strangers = [
    [''],
    ['0'.repeat(token.length)],
    [token, { origin: 'http://127.0.0.1:3000' }],
    [token, { host: `rebound.test:${port}`, origin: `http://rebound.test:${port}` }],
  ];

  for (const { name } of ROUTES) {
    for (const stranger of strangers) {
      expect([name, await text(call(name, ...stranger))]).toEqual([
        name,
        'HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n',
      ]);
    }
    for (const line of [`GET /${name}`, `POST /${name}`, `GET /api/${name}`, `POST /api/${name}`]) {
      const answer = await text(request(`${line}?token=${token}`, { connection: 'close' }));
      expect([line, answer]).toEqual([line, expect.stringMatching(/^HTTP\/1.1 40[45]/)]);
    }
  }
  expect(await api.projects.list()).toHaveLength(1);

  // With the token, the same calls do arrive.
  for (const { name } of ROUTES.filter((route) => route.name !== STOP)) {
    const socket = new WebSocket(apiUrl(host, token));
    await once(socket, 'open');
    socket.send(callOf(name));
    expect(JSON.parse((await once(socket, 'message'))[0])).toMatchObject({ i: name });
    socket.close();
  }
  const exited = once(engine.process, 'exit');
  call(STOP, token).on('error', () => {});
  await exited;
});

/** Inputs that fit a JSON schema, one for each choice in it, with `free` wherever any text may stand. */
function inputsFor(schema, free, known, key = '') {
  if (key in known) return [known[key]];
  if ('const' in schema) return [schema.const];
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap((choice) => inputsFor(choice, free, known));
  if (schema.enum) return schema.enum;
  if (schema.type === 'array')
    return inputsFor(schema.items, free, known).map((item) => Array(schema.minItems ?? 1).fill(item));
  if (schema.type !== 'object')
    return [{ string: free, integer: 1, number: 1, boolean: false, null: null }[schema.type]];
  if (!schema.properties)
    return inputsFor(schema.additionalProperties, free, known).map((value) => ({ [free]: value }));

  const fields = Object.entries(schema.properties).map(([name, field]) => [name, inputsFor(field, free, known, name)]);
  const required = fields.filter(([name]) => schema.required?.includes(name));
  const least = Object.fromEntries(required.map(([name, [first]]) => [name, first]));
  // One field at a time, so that the refusal of one does not hide another.
  return [least, ...fields.flatMap(([name, values]) => values.map((value) => ({ ...least, [name]: value })))];
}

/** With these the user names a folder to work in, a program to run, or what a shell is to be given. */
const UNCONFINED = ['projects/add', 'settings/update', 'terminal/keys', 'queue/add', 'sessions/create', 'tasks/start'];
/** They would end the session, or wait for ever. */
const ENDLESS = ['sessions/close', 'sessions/look', 'sessions/wait'];

test.skipIf(process.platform === 'win32')(
  'whatever text stands in any field, no route fails or reaches outside',
  async () => {
    const { turnwise, repository, api, project, open } = await startWorld();
    const outside = turnwise.repository({ 'secret.txt': 'sesame\n' }, 'outside');
    git(repository, 'config', 'user.name', 'Test');
    git(repository, 'config', 'user.email', 'test@example.com');
    symlinkSync(outside, path.join(repository, 'door'));
    git(repository, 'add', 'door');
    git(repository, 'commit', '--message', 'Add a link');
    const session = await open();
    const { cwd, sessionId } = session;
    const turn = await session.turn({ 'cart.ts': 'cart\n' });
    const blob = git(repository, 'rev-parse', 'HEAD:README.md');
    const known = { sessionId, projectId: project.id, blob, before: blob, after: blob, dryRun: true };
    const ran = path.join(outside, 'ran');
    const texts = firstUnlessFull([
      `'"; DROP TABLE turns; -- $(touch ${ran}) :(top)* <b>\x1b[2J\n`,
      outside,
      path.relative(cwd, path.join(outside, 'secret.txt')),
      'door/secret.txt',
      `--output=${ran}`,
      'a\0b',
    ]);
    const before = [readdirSync(outside), readFiles(outside), git(outside, 'for-each-ref')];

    const faults = [];
    for (const { name, schema } of ROUTES.filter(
      (route) => route.schema && ![...UNCONFINED, ...ENDLESS].includes(route.name),
    )) {
      const shape = z.toJSONSchema(schema, { io: 'input' });
      const ids = name === 'snapshots/changes' ? { ...known, from: turn.pre, to: turn.post } : known;
      const inputs = texts.flatMap((free) => inputsFor(shape, free, ids));
      const route = name.split('/').reduce((part, key) => part[key], api);
      for (const input of new Set(inputs.map((each) => JSON.stringify(each)))) {
        const stop = new AbortController();
        const answer = await route(JSON.parse(input), { signal: stop.signal })
          .then((result) => result?.next?.() ?? result)
          .then(JSON.stringify, String);
        stop.abort();
        if (/sesame|Turnwise failed|Internal server error|missing or damaged/.test(answer))
          faults.push(`${name} ${input}: ${answer}`);
      }
    }
    expect(faults).toEqual([]);
    expect([readdirSync(outside), readFiles(outside), git(outside, 'for-each-ref')]).toEqual(before);
    expect((await session.turns())[0]).toMatchObject({ n: 1, pre: turn.pre, post: turn.post });
  },
  180_000,
);

import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { TICK_MS } from '../../../base/file-times';
import { landingWorld } from '../testing';

async function withSecrets() {
  const world = await landingWorld({ '.gitignore': '.env\nprivate/\n', '.env.example': 'KEY=\n', a: 'a\n' });
  const session = await world.open();
  await session.run('mkdir -p private/keys; echo SECRET > .env; echo SECRET key > private/keys/id');
  // A file counts as older than a turn only by more than a tick of the file system's clock.
  await setTimeout(2 * TICK_MS);
  await session.run('echo b > b');
  return { ...world, session };
}

test.for([
  ['mv private/keys/id id', 'id'],
  ['mv private/keys keys', 'keys/'],
  ['mv .env .env.example', '.env.example'],
])('after `%s`, a landing needs the word once', async ([command, path]) => {
  const { session, history, turnwise } = await withSecrets();
  await session.run(command);
  await session.run(`for file in $(find ${path} -type f); do echo more >> $file; done`);
  expect(await session.land()).toMatchObject({ status: 'unignored', plan: { unignored: [path] } });
  expect(await turnwise.run(['land'], session.cwd)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`\n  ${path}\nIf that holds no secret, land with --allow-unignored`),
  });
  await session.landed({ only: ['b'] });
  expect(history('--all')).not.toContain('SECRET');
  expect(await turnwise.run(['land', '--allow-unignored'], session.cwd)).toMatchObject({ code: 0 });
  await session.run(`for file in $(find ${path} -type f); do echo again >> $file; done`);
  await session.landed();
});

test('a secret that a later turn deletes needs the word only where each turn gets a commit', async () => {
  const { session } = await withSecrets();
  await session.run('mv private/keys/id id');
  await session.run('mv id key');
  await session.run('rm key');
  expect((await session.plan({ mode: 'commits' })).unignored).toEqual(['key']);
  expect((await session.plan()).unignored).toEqual([]);
});

test('the word is needed in a fork, after a pick, and once the snapshots have expired @slow', async () => {
  const { session, open, api, project } = await withSecrets();
  const { sessionId } = session;
  await session.run('mv private/keys/id id');
  const other = await open();
  await other.restore({ kind: 'pick', turn: 3, from: sessionId });
  const fork = await api.forks.create({ sessionId, turn: 3 });
  await api.sessions.wait({ sessionId: fork.id });
  await api.sessions.close({ sessionId });
  await api.snapshots.sweep({ early: project.id });
  expect(await session.now()).toMatchObject({ expired: true });
  for (const id of [other.sessionId, fork.id, sessionId])
    expect(await api.landing.land({ sessionId: id })).toMatchObject({
      status: 'unignored',
      plan: { unignored: ['id'] },
    });
});

test('a file from outside, an unpacked one, a draft and a rename land unasked', async () => {
  const { session, sh, turnwise } = await withSecrets();
  sh('echo logo > logo; echo packed > packed; touch -d yesterday packed; tar cf old.tar packed', turnwise.root);
  await setTimeout(2 * TICK_MS);
  await session.run(`mv ${turnwise.root}/logo .`);
  await session.run(`echo draft > private/draft; mv private/draft .; mv a c; tar xf ${turnwise.root}/old.tar`);
  expect((await session.landed()).plan.files.map(({ path }) => path)).toEqual(['b', 'c', 'draft', 'logo', 'packed']);
});

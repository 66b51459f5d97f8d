// @module-tag posix
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { newWorld, startWorld } from '../../e2e/support/world';
import { adapters, waitsForKeys } from '../agents';

/** A world whose snapshots wait, at their first question about ignore rules, for as long as `gate` exists. */
async function slowWorld() {
  const turnwise = newWorld();
  const [gate, broken] = ['gate', 'broken'].map((name) => path.join(turnwise.root, name));
  const script = `case "$*" in *check-ignore*-n) while [ -e ${gate} ]; do sleep 0.02; done; [ -e ${broken} ] && exit 9;; esac`;
  // The world's own is a link to the system's git, which a write would follow.
  rmSync(path.join(turnwise.bin, 'git'));
  writeFileSync(path.join(turnwise.bin, 'git'), `#!/bin/sh\n${script}\nexec ${which.sync('git')} "$@"\n`, {
    mode: 0o755,
  });
  writeFileSync(gate, '');
  const world = await startWorld(undefined, turnwise);
  const opening = world.open({ name: 'Early' });
  opening.catch(() => {});
  const now = async () => (await world.api.sessions.find({ key: 'Early' }))[0];
  await expect.poll(async () => (await now())?.launches).toBe(1);
  const { id: sessionId, cwd } = await now();
  const keys = (text) => world.api.terminal.keys({ sessionId, text });
  const screen = () => world.api.terminal.screen({ sessionId });
  return { ...world, gate, broken, opening, now, keys, screen, cwd };
}

test('a terminal takes typing during a slow first snapshot, and Enter and the keys behind it wait for that', async () => {
  const { api, gate, opening, now, keys, screen, cwd } = await slowWorld();
  const pressed = keys('echo 1 > early\recho behind');
  await expect.poll(screen).toContain('echo 1 > early');
  expect([await now(), existsSync(path.join(cwd, 'early'))]).toMatchObject([{ state: 'starting', first: null }, false]);
  expect(await screen()).not.toContain('behind');

  rmSync(gate);
  const [{ sessionId }] = await Promise.all([opening, pressed]);
  await expect.poll(screen).toContain('echo behind');
  const changed = async () => {
    const { first: from, latest: to } = await now();
    return (await api.snapshots.changes({ sessionId, from, to })).map((change) => change.path);
  };
  await expect.poll(changed).toEqual(['early']);
});

test('if that snapshot fails, nothing is submitted, and the session stays with what was typed', async () => {
  const { gate, broken, opening, now, keys, screen, cwd } = await slowWorld();
  await keys('touch early');
  const pressed = keys('\r');
  await expect.poll(screen).toContain('touch early');
  writeFileSync(broken, '');
  rmSync(gate);
  await expect(opening).rejects.toThrow('Could not take a snapshot');
  await pressed;
  expect([(await now()).state, existsSync(path.join(cwd, 'early'))]).toEqual(['exited', false]);
  expect(await screen()).toContain('touch early');
});

test.for([
  [[], true],
  [['--model=opus', '--permission-mode', 'plan', '--verbose'], true],
  [['--verbose', 'fix it'], false],
  [['--prompt=fix'], false],
])('an agent with the arguments %j may start before its first snapshot: %s', ([args, expected]) => {
  expect(waitsForKeys({ adapter: adapters.find(({ id }) => id === 'claude') }, args)).toBe(expected);
  expect(waitsForKeys({ adapter: null, detection: 'activity' }, args)).toBe(false);
});

test('a session says so if it has started without the settings', async () => {
  const { turnwise, open } = await startWorld();
  writeFileSync(turnwise.data.settings, '{ "branchName": ');
  expect((await (await open()).now()).warnings).toEqual([
    expect.stringMatching(/without your present settings.*settings\.json/),
  ]);
});

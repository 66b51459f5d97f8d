// @module-tag posix
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../e2e/support/depth';
import { git, readFiles, writeFiles } from '../../e2e/support/repository';
import { shareEngine, startWorld } from '../../e2e/support/world';

shareEngine();

async function setUp(key = []) {
  const world = await startWorld();
  const { turnwise, repository } = world;
  const crypt = (...args) => execFileSync('git-crypt', args, { cwd: repository, env: turnwise.env, stdio: 'pipe' });
  const commit = (files) => (
    writeFiles(repository, files),
    git(repository, 'add', '--all'),
    git(repository, 'commit', '--message=More')
  );
  git(repository, 'config', 'user.name', 'Test');
  git(repository, 'config', 'user.email', 'test@example.com');
  crypt('init');
  if (key.length > 0) crypt('init', ...key);
  commit({ '.gitattributes': `secret filter=${['git-crypt', ...key.slice(1)].join('-')}\n`, secret: 'one' });
  return { ...world, crypt, commit, land: ({ id }) => turnwise.run(['land', '--session', id]) };
}

test.for(firstUnlessFull([[['-k', 'prod']], [[]]]))(
  'with the key %j, work lands encrypted, and not at all after a lock',
  async ([key]) => {
    const { api, repository, open, crypt, land } = await setUp(key);
    writeFileSync(path.join(repository, '.git/hooks/pre-commit'), '#!/bin/sh\ngrep -q two secret\n', { mode: 0o755 });
    const session = await open();
    expect(readFiles(session.cwd).secret).toBe('one');
    await session.turn({ secret: 'two' });
    expect(await land(session)).toMatchObject({ code: 0 });
    expect([git(repository, 'show', 'main:secret').slice(1, 9), readFiles(repository).secret]).toEqual([
      'GITCRYPT',
      'two',
    ]);

    await session.turn({ secret: 'three' });
    crypt('lock', ...key);
    expect((await land(session)).stderr).toContain('git-crypt unlock');
    await expect(api.sessions.close({ ...session, removeWorktree: true })).rejects.toThrow('git-crypt unlock');
  },
);

test('a session from before an unlock or a new rule lands only once its files agree with them @slow', async () => {
  const { turnwise, repository, open, crypt, commit, land } = await setUp();
  const key = `${repository}.key`;
  crypt('export-key', key);
  crypt('lock');
  const session = await open();
  await session.turn({ 'late.key': 'late' });
  crypt('unlock', key);
  expect((await land(session)).stderr).toContain('secret is still encrypted');
  rmSync(path.join(session.cwd, 'secret'));
  git(session.cwd, 'checkout', 'secret');

  commit({ '.gitattributes': 'secret filter=git-crypt\n*.key filter=git-crypt\n' });
  expect((await land(session)).stderr).toContain('late.key would land as plain text');
  await turnwise.run(['update', '--session', session.id]);
  git(session.cwd, 'add', '--renormalize', '.');
  expect(await land(session)).toMatchObject({ code: 0 });
  expect(git(repository, 'show', 'main:late.key').slice(1, 9)).toBe('GITCRYPT');
  expect(readFiles(repository)).toMatchObject({ secret: 'one', 'late.key': 'late' });
});

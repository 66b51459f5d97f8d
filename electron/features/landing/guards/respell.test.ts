import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../../e2e/support/repository';
import { landingWorld, remoteWorld } from '../testing';

test('a name that changes only its case lands, with the edit that came with it', async () => {
  const { open, repository, read } = await landingWorld({ 'Readme.md': 'old\n' });
  const session = await open();
  await session.turn(() => {
    git(session.cwd, 'mv', 'Readme.md', 'README.md');
    writeFiles(session.cwd, { 'README.md': 'new\n' });
  }, 'Rename the readme');

  await session.landed();
  expect(readdirSync(repository).sort()).toEqual(['.git', 'README.md']);
  expect([read('README.md'), git(repository, 'status', '--porcelain')]).toEqual(['new\n', '']);
});

const FILES = { 'Readme.md': 'old\n', 'Docs/a.md': 'a\n', 'Back.md': 'back\n' };
const RENAME = 'mv Readme.md README.md; echo new > README.md; mv Docs docs; echo b > docs/b.md; mv Back.md back.md';
const NAMES = 'Back.md\nREADME.md\ndocs/a.md\ndocs/b.md';

test.for(['squash', 'commits', 'pr', 'update'] as const)(
  'where git ignores case, a rename without `git mv` goes through a %s @slow',
  async (how) => {
    const { open, repository, remote, colleague } = await remoteWorld(FILES);
    git(repository, 'config', 'core.ignoreCase', 'true');
    const session = await open();
    await session.run(RENAME);
    await session.run('mv back.md Back.md');
    if (how === 'update') {
      colleague('echo more >> Back.md');
      await session.update();
    }
    const mode = how === 'update' ? 'squash' : how;
    expect((await session.landed({ mode })).plan.leftOut).toEqual([]);
    const [holder, branch] = how === 'pr' ? [remote, session.branch!] : [repository, 'main'];
    expect(git(holder, 'ls-tree', '-r', '--name-only', branch)).toBe(NAMES);
    expect(git(holder, 'show', `${branch}:README.md`)).toBe('new');
    for (const folder of how === 'pr' ? [session.cwd] : [session.cwd, repository])
      expect(readdirSync(folder).sort()).toEqual(['.git', 'Back.md', 'README.md', 'docs']);
    expect(await session.land({ mode })).toMatchObject({ status: 'nothing', plan: { leftOut: [] } });
  },
);

test('such a rename lands from a branch that got the old name when its worktree was removed', async () => {
  const { api, open, repository } = await landingWorld(FILES);
  const session = await open();
  await session.run('mv Readme.md README.md; echo new > README.md');
  await api.sessions.close({ sessionId: session.id, removeWorktree: true });
  // As git commits it where the disk ignores case.
  git(repository, 'switch', session.branch!);
  git(repository, 'mv', 'README.md', 'Readme.md');
  git(repository, 'commit', '--amend', '--no-edit');
  git(repository, 'switch', 'main');
  git(repository, 'config', 'core.ignoreCase', 'true');
  expect((await session.landed()).plan.leftOut).toEqual([]);
  expect(git(repository, 'ls-files', '*ME.md', '*me.md')).toBe('README.md');
});

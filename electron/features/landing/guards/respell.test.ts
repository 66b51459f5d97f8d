import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../../e2e/support/repository';
import { landingWorld } from '../testing';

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

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { NEXT_GIT } from './next-git';
import { git } from './repository';
import { startWorld } from './world';

const formatsOf = (folder) => git(folder, 'rev-parse', '--show-ref-format', '--show-object-format').split('\n');

test.runIf(NEXT_GIT)('the tests and their engines run the newer git, on reftable and SHA-256', async () => {
  const { turnwise, repository, open } = await startWorld();
  expect(formatsOf(repository)).toEqual(['reftable', 'sha256']);

  const session = await open();
  await session.keys('git init -q inner && git --version > version\r');
  await expect
    .poll(() => readFileSync(path.join(session.cwd, 'version'), 'utf8'))
    .toContain(git(turnwise.root, '--version'));
  expect(formatsOf(path.join(session.cwd, 'inner'))).toEqual(['reftable', 'sha256']);
});

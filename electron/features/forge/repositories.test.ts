// @module-tag posix
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../e2e/support/repository';
import { script } from '../../../e2e/support/script';
import { newWorld } from '../../../e2e/support/world';
import { UserGit } from '../../git';
import { repositoryOfRemote } from './repositories';

test.for([
  ['work:acme/shop.git', 'github.com'],
  ['git@github.com-home:acme/shop', 'github.com'],
  ['git@git.example.com:acme/shop', 'git.example.com'],
])("the host of %s is the one in ssh's config", async ([url, host]) => {
  const turnwise = newWorld();
  const repository = turnwise.repository({ a: 'a\n' });
  const config = 'Host work\nHostName ssh.github.com\nHost github.com-home\nHostName github.com\n';
  writeFiles(turnwise.home, { 'ssh-config': config });
  // ssh finds the home folder by the user's id, and not by HOME.
  script(path.join(turnwise.bin, 'ssh'), 'exec /usr/bin/ssh -F "$HOME/ssh-config" "$@"');
  git(repository, 'remote', 'add', 'origin', url);
  const found = await repositoryOfRemote(UserGit.in(repository, turnwise.env), 'origin');
  expect(found).toEqual({ host, owner: 'acme', name: 'shop' });
});

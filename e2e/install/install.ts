// Installs Turnwise outside the checkout in each way that the manual gives, and then tests each install in isolation.
//   npm run test:install -- [WAY...]
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const WAYS = ['tarball-global', 'tarball-local', 'git-global', 'git-local'];
const named = process.argv.slice(2);
if (named.some((way) => !WAYS.includes(way))) throw new Error(`The ways to install are ${WAYS.join(', ')}.`);
const ways = named.length > 0 ? named : WAYS;

const CHECKOUT = path.join(import.meta.dirname, '../..');
const root = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'turnwise-install-')));
const at = (...parts: string[]) => path.join(root, ...parts);
const run = (cwd: string, command: string, ...args: string[]) => execFileSync(command, args, { cwd, stdio: 'inherit' });
const npm = (cwd: string, ...args: string[]) =>
  run(cwd, 'npm', ...args, '--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error');

/** A repository of the files as they are now, committed or not. */
function copyAsRepository(copy: string) {
  const listed = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  });
  for (const file of listed.split('\0').filter((file) => file && existsSync(path.join(CHECKOUT, file)))) {
    cpSync(path.join(CHECKOUT, file), path.join(copy, file));
  }
  run(copy, 'git', 'init', '-q');
  run(copy, 'git', 'add', '-A');
  run(
    copy,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '-qm',
    'Copy',
    '--no-gpg-sign',
  );
}

try {
  npm(CHECKOUT, 'pack', '--pack-destination', root);
  const tarball = at(readdirSync(root)[0]!);
  copyAsRepository(at('source'));
  const url = `git+${pathToFileURL(at('source')).href}`;

  for (const way of ways) {
    const source = way.startsWith('git') ? url : tarball;
    if (way.endsWith('global')) {
      npm(root, 'install', '--global', '--install-links', '--prefix', at(way), source);
    } else {
      mkdirSync(at(way));
      writeFileSync(at(way, 'package.json'), '{}');
      npm(at(way), 'install', source);
    }
  }
  rmSync(at('source'), { recursive: true });
  const bins = ways.map((way) => `${way}/${way.endsWith('global') ? 'bin' : 'node_modules/.bin'}`);
  const env = [`TURNWISE_INSTALLS=${root}`, `TURNWISE_BINS=${bins.join()}`];
  const vitest = [
    'vitest',
    'run',
    '--config',
    'e2e/install/vitest.config.ts',
    ...(named.length > 0 ? ['npm.test'] : []),
  ];
  run(CHECKOUT, 'tsx', 'e2e/support/isolated.ts', 'env', ...env, ...vitest);
} finally {
  rmSync(root, { recursive: true, force: true });
}

import { execSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { dataFolder } from '../../../base/data-folder';
import { Project } from '../../../snapshots/testing/project';
import { start } from '../../../snapshots/testing/start';
import { Scratch } from './scratch';

async function scratchOf(project) {
  const source = {
    store: project.store,
    cwd: project.root,
    present: await project.folder.capture(),
    checkTimes: () => [{ startedAt: 5000, durationMs: 2000 }],
  };
  const scratch = await Scratch.create(dataFolder(path.join(project.dir, 'data')), {
    ...source,
    signal: new AbortController().signal,
  });
  const env = scratch.environment({ PATH: process.env.PATH, GIT_DIR: project.path('.git') });
  return {
    scratch,
    sh: (command) => execSync(command, { cwd: scratch.root, env, encoding: 'utf8' }).trim(),
    disk: () => new Project(path.dirname(scratch.root)).disk(),
  };
}

test('holds each snapshot exactly, whatever the check before did, and leaves unchanged files alone @posix', async () => {
  const project = await start({
    'same.txt': 'same',
    'shape/inner': '1',
    'run.sh': 'true',
    'né.txt': 'a\r\n',
    secret: 'x',
  });
  const first = project.disk();
  const { pre, post } = await project.turn(() => {
    project.delete('shape');
    fs.symlinkSync('same.txt', project.path('shape'));
    fs.chmodSync(project.path('run.sh'), 0o755);
    fs.chmodSync(project.path('secret'), 0o600);
    fs.mkdirSync(project.path('empty'));
  });
  const { scratch, sh, disk } = await scratchOf(project);
  await scratch.show(pre);
  expect(disk()).toEqual(first);
  const untouched = sh('ls -i same.txt');
  sh(
    `printf 'b\\r\\n' > né.txt; mkdir -p left/over; chmod 500 left; rm -r shape secret; ln -s '${project.root}' secret`,
  );
  await scratch.show(post);
  expect(disk()).toEqual(project.disk());
  expect(sh('ls -d empty; ls -i same.txt')).toBe(`empty\n${untouched}`);
  await scratch.show(pre);
  expect(disk()).toEqual(first);
  await scratch.remove();
  expect(fs.readdirSync(path.join(project.dir, 'data/bisect'))).toEqual([]);
});

test('lends ignored files but no build output, and nothing done to them reaches the session @posix', async () => {
  const project = await start({
    '.gitignore': 'node_modules\ndist\n.env\n.venv\nshared\nmade\n',
    'packages/a/index.js': 'old',
  });
  const { pre } = await project.turn({ 'packages/a/index.js': 'new', 'packages/later/index.js': '' });
  project.write({
    '.env': 'KEY',
    'made/by-a-check': 'stale',
    'dist/out.js': 'stale',
    'node_modules/.cache/hit': 'stale',
    'node_modules/dep/index.js': 'dep',
    'packages/a/node_modules/nested/index.js': 'nested',
    'packages/later/node_modules/x': '',
    '.venv/lib/app.pth': `${project.root}/src`,
    '../elsewhere/file': 'shared',
  });
  fs.symlinkSync('../packages/a', project.path('node_modules/relative'));
  fs.symlinkSync(project.path('packages/a'), project.path('node_modules/absolute'));
  fs.symlinkSync('../elsewhere', project.path('shared'));
  for (const name of ['made/by-a-check', 'node_modules/dep/index.js']) fs.utimesSync(project.path(name), 6, 6);
  const before = project.disk();
  const { scratch, sh } = await scratchOf(project);
  const look = () =>
    sh(
      'cat .env node_modules/*/index.js packages/a/node_modules/*/* shared/* .venv/lib/*; ls -A node_modules packages; ls',
    );
  const expected = `KEYolddepoldnestedshared${scratch.root}/srcnode_modules:\nabsolute\ndep\nrelative\n\npackages:\na\nnode_modules\npackages\nshared`;

  await scratch.show(pre);
  expect(look()).toBe(expected);
  sh(
    'for f in .env node_modules/*/index.js shared/file; do echo x >> $f; done; mkdir dist; rm -r packages/a/node_modules/nested',
  );
  await scratch.show(pre);
  expect(look()).toBe(expected);
  await scratch.remove();
  expect([project.disk(), project.read('../elsewhere/file')]).toEqual([before, 'shared']);
});

test('git answers there as it did then, and acts on a repository of its own', async () => {
  const project = await start({ 'a.txt': '1' });
  project.git('tag', 'v1');
  project.git('remote', 'add', 'origin', project.dir);
  const { post } = await project.turn({ 'a.txt': '2' });
  project.commit();
  const state = () => [project.git('for-each-ref'), project.git('count-objects'), project.git('status', '--short')];
  const before = state();
  const { scratch, sh } = await scratchOf(project);
  const look = 'git describe --tags; git status --short; git remote';
  await scratch.show(post);
  expect(sh(look)).toBe('v1\n M a.txt');
  sh('git -c user.name=T -c user.email=t@example.com commit -qam Check && git tag -d v1 && git branch -D main');
  expect(state()).toEqual(before);
  await scratch.show(post);
  expect(sh(look)).toBe('v1\n M a.txt');
});

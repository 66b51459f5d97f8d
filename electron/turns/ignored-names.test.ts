import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dividingTime } from '../base/file-times';
import { start } from '../snapshots/testing/start';
import { IgnoredNames } from './ignored-names';

const lines = (found) => found.map(({ path, reason }) => `${reason} ${path}`).sort();

/** Writes these ignored files, and lists what `work` then does to them. */
async function findingsOf(names, work, room?) {
  const p = await start();
  p.write(Object.fromEntries(names.map((name) => [name, name])));
  const directories = [...new Set(names.flatMap((name) => /^[^/]+\//.exec(name) ?? []))];
  const files = names.filter((name) => !name.includes('/'));
  const ignored = await IgnoredNames.of(p.root, { directories, files, presumed: [], notIgnored: [] }, room);
  const since = await dividingTime();
  work(p);
  return lines(await ignored.findings(since));
}

const emptying = (names) => (p) => p.write(Object.fromEntries(names.map((name) => [name, ''])));

test('deletions and writes are named however many ignored files there are', async () => {
  const names = [
    'data/1',
    'data/2',
    'data/3',
    'data/a.o',
    'data/deep/er/4',
    'data/deep/er/5',
    'cleaned/1',
    'cleaned/2',
  ];
  const work = (p) => {
    for (const name of ['data/2', 'data/a.o', 'data/deep/er/5', 'cleaned']) p.delete(name);
    emptying(['cleaned/new', 'data/3', 'data/deep/er/4', 'out/deep/results.csv'])(p);
  };
  expect(await findingsOf([...names, 'out/1', 'out/deep/results.csv'], work, 1)).toEqual([
    'build-output data/a.o',
    ...['data/3', 'data/deep/er/4', 'out/deep/results.csv'].map((name) => `changed ${name}`),
    ...['cleaned/1', 'cleaned/2', 'data/2', 'data/deep/er/5'].map((name) => `deleted ${name}`),
  ]);
});

test("in a folder that is named like build output, what no build writes is still somebody's work", async () => {
  const work = ['out/build/compile.ts', 'out/results.csv'];
  const names = [...work, 'out/main.js', 'out/types.d.ts', 'out/index.html', 'out/assets/app.css'];
  expect(await findingsOf(names, emptying(names))).toEqual([
    'build-output out/',
    ...work.map((name) => `changed ${name}`),
  ]);
  expect(await findingsOf(names, (p) => p.delete('out'))).toEqual(work.map((name) => `deleted ${name}`));
});

test.each([
  ['out/results.json out/DONE out/style.css', ['changed out/results.json']],
  ['out/NOTES build/Dockerfile', ['changed build/Dockerfile', 'changed out/NOTES']],
  ['build/deploy.js build/Dockerfile', ['build-output build/Dockerfile', 'build-output build/deploy.js']],
  ['coverage/coverage.json', ['build-output coverage/coverage.json']],
])('no name hides a write to %s', async (written, found) => {
  const names = ['out/results.json', 'out/NOTES', 'build/deploy.js', 'build/Dockerfile', 'coverage/coverage.json'];
  expect(await findingsOf(names, emptying(written.split(' ')))).toEqual(found);
});

test('a deleted script counts as build output only where a build has written', async () => {
  const work = (p) => {
    for (const name of ['build/deploy.js', 'dist/chunk.js', 'dist/app-B3x9kQ2a.js']) p.delete(name);
    p.write({ 'dist/app-7fHq01Zp.js': '' });
  };
  expect(await findingsOf(['build/deploy.js', 'dist/chunk.js', 'dist/app-B3x9kQ2a.js'], work)).toEqual([
    'build-output dist/app-B3x9kQ2a.js',
    'build-output dist/chunk.js',
    'deleted build/deploy.js',
  ]);
});

test('a log is named unless it only grew', async () => {
  const logs = { 'grown.log': 'grown.log, more', 'emptied.log': '', 'run.log': 'a different and longer run' };
  expect(await findingsOf(Object.keys(logs), (p) => p.write(logs))).toEqual(['changed emptied.log', 'changed run.log']);
});

test('new permissions of ignored files and folders are named @posix', async () => {
  const opened = ['.env', 'private/', 'private/key', 'run.log'];
  const work = (p) => opened.forEach((name) => chmodSync(p.path(name), 0o777));
  expect(await findingsOf(['.env', 'private/key', 'private/other', 'run.log'], work)).toEqual(
    opened.map((name) => `changed ${name}`),
  );
});

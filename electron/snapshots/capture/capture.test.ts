import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs, { appendFileSync, linkSync, mkdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Refusal } from '../../base/refusal';
import { Store } from '../store/store';
import { intercept, systemError } from '../testing/intercept';
import { start } from '../testing/start';

const linux = process.platform === 'linux';
const many = (count, dir = 'many') =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${dir}/${index % 10}/${index}`, `${index}\n`]));

/** The watched folder must agree with one that scans from nothing. */
async function expectSameAsScan(p) {
  const watched = await p.folder.capture();
  const fresh = p.track(p.root);
  expect(await p.store.layout(watched)).toEqual(await p.store.layout(await fresh.capture()));
  await fresh.close();
}

function recordReads(p) {
  const read = [];
  onTestFinished(intercept('openSync', (path) => path.startsWith(p.path('many')) && read.push(path)));
  return read;
}

/** Files that are older than this have stat data that can be trusted. */
const outliveClockTick = () => setTimeout(100);

test('an unchanged folder keeps its id, and gets it back when a change is reverted', async () => {
  const p = await start({ a: 'a\n' });
  const { pre, post } = await p.turn({ a: 'A\n' });
  expect([pre, post]).toEqual([expect.stringMatching(/^[0-9a-f]{40}$/), await p.folder.capture()]);
  p.write({ a: 'a\n' });
  expect(await p.folder.capture()).toBe(pre);
  expect(pre).not.toBe(post);
});

test('its trees are those that git would write', async () => {
  const p = await start({ 'a.b': '1', 'a/b': '2', 'a-b': '3', a0: '4', 'é/x': '', ...many(150) });
  const files = p.git(`--git-dir=${p.storeDir}`, 'rev-parse', `${await p.folder.capture()}:files`);
  p.git(`--git-dir=${p.storeDir}`, '--work-tree=.', 'add', '--all');
  expect(files).toBe(p.git(`--git-dir=${p.storeDir}`, 'write-tree'));
});

test('a write just before a capture is in it, even with its size and time unchanged', async () => {
  const p = await start({ f: '' });
  for (let round = 100; round < 200; round++) {
    const { pre, post } = await p.turn(() => {
      p.write({ f: String(round) });
      utimesSync(p.path('f'), 1, 1);
    });
    expect(post).not.toBe(pre);
  }
  await expectSameAsScan(p);
});

test('a capture reads only what changed, also after a restart', async () => {
  const p = await start(many(50));
  await outliveClockTick();
  await p.folder.capture();
  const read = recordReads(p);
  const { post } = await p.turn({ 'many/1/1': 'changed\n' });
  expect(read.splice(0)).toEqual([p.path('many/1/1')]);

  await p.store.close();
  p.write({ 'many/1/1': 'while closed\n' });
  await p.open({ previous: [post] });
  expect(await p.changed({ pre: post, post: await p.folder.capture() })).toEqual(['modified many/1/1']);
  expect(read).toEqual([p.path('many/1/1')]);
});

test('the first snapshot reports progress, and a small one does not', async () => {
  const onProgress = vi.fn();
  const p = await start(many(3000), { onProgress });
  await p.folder.capture();
  const reports = onProgress.mock.calls.map(([progress]) => progress);
  expect(reports.pop()).toBeNull();
  expect(reports.at(-1)).toEqual({ done: expect.toSatisfy((done) => done > 0), total: 3000 });
  onProgress.mockClear();
  await p.turn({ a: 'a\n' });
  expect(onProgress).not.toHaveBeenCalled();
});

test('files that come and go during captures fail none of them', async () => {
  const p = await start({ a: 'a\n', '.gitignore': '*.log\n' });
  const churn = `const fs = require('fs'); console.log();
    for (let n = 0; ; n++) {
      const dir = 'churn' + (n % 3);
      fs.rmSync(dir, { recursive: true, force: true });
      if (n % 4 === 0) { fs.symlinkSync('nowhere', dir); continue; }
      fs.mkdirSync(dir + '/deep', { recursive: true });
      for (let i = 0; i < 10; i++) fs.writeFileSync(dir + '/deep/' + i, String(n));
    }`;
  const child = spawn(process.execPath, ['-e', churn], { cwd: p.root });
  const ended = once(child, 'exit');
  try {
    await once(child.stdout, 'data');
    for (let round = 0; round < 40; round++) expect(p.filesIn(await p.folder.capture())).toContain('a');
  } finally {
    child.kill();
    await ended;
  }
  await expectSameAsScan(p);
});

test('a folder that is gone is refused, and one made in its place is captured', async () => {
  const p = await start({ a: 'a\n' });
  const snapshot = await p.folder.capture();
  p.delete('');
  await expect(p.folder.capture()).rejects.toThrow(new Refusal(`The folder ${p.root} no longer exists.`));
  await expect(p.back(snapshot)).rejects.toThrow(Refusal);
  for (const name of ['b', 'c']) {
    p.init({ [name]: '', '.gitignore': `${name}.log\n`, [`${name}.log`]: '' });
    expect(p.filesIn(await p.folder.capture())).toEqual(['.gitignore', name]);
    expect(await p.changed(await p.turn({ later: '' }))).toEqual(['added later']);
    p.delete('');
  }
});

test('a store inside the folder does not capture itself', async () => {
  const p = await start({ a: 'a\n' });
  const store = await Store.open(p.path('data/store'));
  onTestFinished(() => store.close());
  const folder = store.track(p.root, { previous: [], maxFileBytes: () => 1000, onChange() {}, onProgress() {} });
  expect(await folder.capture()).toBe(await folder.capture());
});

describe('the watcher', () => {
  test('follows directories that are renamed, moved in, replaced or made in a rush', async () => {
    const p = await start({ 'a/deep/f': 'a\n', 'b/deep/f': 'b\n' });
    await p.folder.capture();
    const moves = [
      () => p.move('a', 'renamed'),
      () => p.write({ 'renamed/deep/f': 'edited\n', '../outside/deep/f': 'outside\n' }),
      () => renameSync(p.path('../outside'), p.path('a')),
      () => p.write({ 'a/deep/f': 'edited\n' }),
      () => [p.move('a', 'swap'), p.move('b', 'a'), p.move('swap', 'b')],
      () => p.write({ 'a/deep/f': 'one\n', 'b/deep/g': 'two\n' }),
      () => [p.delete('a'), mkdirSync(p.path('a/deep'), { recursive: true })],
      () => p.write({ 'a/deep/again': 'again\n', ...many(50, 'x/y/z') }),
      () => Object.keys(many(50, 'x/y/z')).forEach((name) => appendFileSync(p.path(name), 'more\n')),
    ];
    for (const move of moves) {
      const { pre, post } = await p.turn(move);
      expect(post).not.toBe(pre);
      await expectSameAsScan(p);
    }
  });

  test('reports changes, but not its own cookies, git at work or writes to ignored files', async () => {
    const onChange = vi.fn();
    const p = await start({ '.gitignore': 'out\n*.log\n', 'out/a': '', 'x.log': '', a: '' }, { onChange });
    await p.folder.capture();
    onChange.mockClear();
    await p.turn(() => [p.write({ 'out/b': 'b', 'x.log': 'x' }), p.git('commit', '--allow-empty', '-m', 'empty')]);
    expect(onChange).not.toHaveBeenCalled();
    p.write({ a: 'a' });
    await expect.poll(() => onChange).toHaveBeenCalled();
  });

  test.runIf(linux)('survives an overflow of the event queue, even one caused in another folder', async () => {
    const [p, noisy] = [await start({ a: 'a\n' }), await start({ x: '', y: '' })];
    await noisy.folder.capture();
    const turn = await p.turn(() => {
      const limit = Math.min(Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8')), 200_000);
      for (let event = 0; event <= limit; event++) utimesSync(noisy.path(event % 2 ? 'x' : 'y'), event, event);
      p.write({ a: 'A\n', 'new/f': 'f\n' });
      // Once the queue has been read there is room for the cookie, so only the burst can tell.
      return setTimeout(10);
    });
    expect(await p.changed(turn)).toEqual(['modified a', 'added new/f']);
    expect(await p.changed(await p.turn({ 'new/f': 'F\n' }))).toEqual(['modified new/f']);
  });

  test('gives way to full scans when the system has no watch to give', async () => {
    const p = await start(many(20));
    let left = linux ? 4 : 0;
    onTestFinished(
      intercept('watch', () => {
        if (left-- <= 0) throw systemError('ENOSPC');
      }),
    );
    await p.folder.capture();
    const turn = await p.turn({ 'many/0/0': 'first\n', 'many/9/9': 'last\n' });
    expect(await p.changed(turn)).toEqual(['modified many/0/0', 'modified many/9/9']);
  });

  test.runIf(linux)('that missed a new file does not hide it from a restore', async () => {
    const p = await start({ 'dir/a': 'a\n' });
    const real = fs.watch;
    const deaf = vi
      .spyOn(fs, 'watch')
      .mockImplementation((path, options, listener) =>
        real(path, options, path === p.path('dir') ? () => {} : listener),
      );
    onTestFinished(() => deaf.mockRestore());
    await outliveClockTick();
    const turn = await p.turn({ 'dir/new': 'new\n' });
    expect(turn.post).toBe(turn.pre);
    expect(await p.back(turn.pre)).toMatchObject({ changes: [{ path: 'dir/new', status: 'deleted' }] });
  });

  test('is not trusted with hard links, nor before a restore', async () => {
    const p = await start({ known: 'old\n', 'dir/unknown': 'old\n' });
    linkSync(p.path('known'), p.path('../known'));
    const turn = await p.turn(() => writeFileSync(p.path('../known'), 'new\n'));
    expect(await p.changed(turn)).toEqual(['modified known']);

    linkSync(p.path('dir/unknown'), p.path('../unknown'));
    writeFileSync(p.path('../unknown'), 'no event\n');
    await p.back(turn.pre);
    expect(p.read('dir/unknown')).toBe('old\n');
    await p.oops();
    expect(p.read('dir/unknown')).toBe('no event\n');
  });
});

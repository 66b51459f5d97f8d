import { EventEmitter } from 'node:events';
import fs, { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Project } from '../testing/project';
import { Watcher } from './watcher';

const watch = vi.spyOn(fs, 'watch');

/** The recursive watcher of macOS and Windows, played by the test, since Linux has none that keeps events in order. */
function recursiveWatcher(root) {
  const native = Object.assign(new EventEmitter(), { close: vi.fn() });
  watch.mockReset().mockReturnValue(native);
  const watcher = new Watcher({ root, scratch: '', recursive: true, matters: () => true, onChange() {} });
  onTestFinished(() => watcher.close());
  const send = (type, name) => watch.mock.lastCall[2](type, name);
  const cookie = () => readdirSync(root, { recursive: true }).find((name) => name.includes('.turnwise'));
  const drain = (meanwhile = () => {}) => {
    const drained = watcher.drain();
    meanwhile();
    send('rename', cookie());
    return drained;
  };
  return { watcher, native, send, cookie, drain };
}

function project() {
  const p = new Project().init({ a: 'a\n' });
  onTestFinished(() => p.remove());
  return p;
}

test.each(['.', '../worktree'])('in %s it waits for a cookie that git does not show', async (dir) => {
  const p = project();
  p.git('worktree', 'add', '-q', '../worktree');
  const { send, cookie, drain } = recursiveWatcher(p.path(dir));
  expect(await drain()).toBeUndefined();

  const changed = await drain(() => {
    expect(cookie()).toBeDefined();
    expect(p.git('-C', dir, 'status', '--porcelain', '--ignored', '--untracked-files=all')).toBe('');
    send('rename', join('src', 'new'));
    send('change', join('src', 'new'));
    send('change', 'a');
    send('change', '.git');
    send('rename', join('.git', 'index'));
  });
  expect(Object.fromEntries(changed)).toEqual({ 'src/new': true, a: false });
  expect(cookie()).toBeUndefined();
  expect(watch).toHaveBeenCalledExactlyOnceWith(
    p.path(dir),
    expect.objectContaining({ recursive: true }),
    expect.anything(),
  );
});

test('it vouches for nothing after an overflow, an error or a lost cookie, and then recovers', async () => {
  const { watcher, native, send, drain } = recursiveWatcher(project().root);
  await drain();
  for (const fail of [() => send('change', null), () => native.emit('error', new Error('EPERM'))]) {
    fail();
    expect(await drain()).toBeUndefined();
    expect(await drain()).toEqual(new Map());
  }
  expect(watch).toHaveBeenCalledTimes(2);
  expect(await watcher.drain()).toBeUndefined();
  expect(await drain()).toEqual(new Map());
});

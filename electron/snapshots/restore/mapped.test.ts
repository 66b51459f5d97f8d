import { closeSync, openSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { loadLibrary } from '../../base/system-library';
import { start } from '../testing/start';

const [READ_AND_WRITE, SHARED] = [3, 1];

test.for(['undo', 'back'])('%s sees a second write through a memory map, and oops keeps it @posix', async (kind) => {
  const p = await start({ f: '1\n2\n3\n4\n5\n' });
  const libc = loadLibrary(null);
  const descriptor = openSync(p.path('f'), 'r+');
  const mmap = libc.func('uintptr_t mmap(void *, size_t, int, int, int, long)');
  const map = BigInt(mmap(null, 10, READ_AND_WRITE, SHARED, descriptor, 0));
  closeSync(descriptor);
  onTestFinished(() => void libc.func('int munmap(uintptr_t, size_t)')(map, 10));
  const writeAt = (at) => libc.func('void *memset(uintptr_t, int, size_t)')(map + at, 'x'.charCodeAt(0), 1);

  const pre = await p.folder.capture();
  writeAt(0n);
  // A file that has only just changed is read again anyway.
  await setTimeout(60);
  const turn = { pre, post: await p.folder.rescan() };
  writeAt(8n);
  await (kind === 'undo' ? p.undo(turn) : p.back(pre));
  expect(p.read('f')).toBe(`1\n2\n3\n4\n${kind === 'undo' ? 'x' : 5}\n`);
  await p.oops();
  expect(p.read('f')).toBe('x\n2\n3\n4\nx\n');
});

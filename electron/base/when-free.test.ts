import { expect, test, vi } from 'vitest';
import { whenFree, whenFreeSync } from './when-free';

const failure = (code) => Object.assign(new Error(code), { code });

test.each(['EPERM', 'EBUSY', 'EACCES'])('only on Windows is a move tried again after %s', async (code) => {
  const move = () => vi.fn().mockRejectedValueOnce(failure(code)).mockResolvedValue('moved');
  expect(await whenFree(move(), 'win32')).toBe('moved');
  for (const platform of ['darwin', 'linux']) await expect(whenFree(move(), platform)).rejects.toThrow(code);
});

test('another error is final, and so in the end is a file that stays open', async () => {
  const [full, held] = ['ENOSPC', 'EBUSY'].map((code) => vi.fn().mockRejectedValue(failure(code)));
  await expect(whenFree(full, 'win32')).rejects.toThrow('ENOSPC');
  await expect(whenFree(held, 'win32')).rejects.toThrow('EBUSY');
  expect([full.mock.calls.length, held.mock.calls.length]).toEqual([1, 9]);
});

test('a move that cannot be awaited is tried again in the same cases', () => {
  const move = (code) => vi.fn(() => 'moved').mockThrowOnce(failure(code));
  expect(whenFreeSync(move('EPERM'), 'win32')).toBe('moved');
  expect(() => whenFreeSync(move('EPERM'), 'linux')).toThrow('EPERM');
  expect(() => whenFreeSync(move('ENOSPC'), 'win32')).toThrow('ENOSPC');
});

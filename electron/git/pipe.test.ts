import { expect, onTestFinished, test, vi } from 'vitest';
import { start } from '../snapshots/testing/start';
import { GitPipe, terminated } from './pipe';
import { storeGit } from './store-git';

test('one process answers in order, ends when idle, and starts again when asked', async () => {
  const p = await start();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const git = storeGit(p.storeDir);
  const started = vi.spyOn(git, 'start');
  const pipe = new GitPipe(git, ['cat-file', '--batch-check']);
  onTestFinished(() => pipe.stop());
  const ask = async (...names) => String(await pipe.ask(`${names.join('\n')}\n`, terminated(names.length, '\n')));

  expect(await Promise.all([ask('a', 'b'), ask('c')])).toEqual(['a missing\nb missing\n', 'c missing\n']);
  expect(started).toHaveBeenCalledOnce();
  vi.runOnlyPendingTimers();
  expect(await started.mock.results[0].value.ended).toMatchObject({ code: 0 });
  expect(await ask('d')).toBe('d missing\n');
  expect(started).toHaveBeenCalledTimes(2);
});

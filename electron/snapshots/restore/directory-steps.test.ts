import { chmodSync, chownSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { start } from '../testing/start';

const posix = process.platform !== 'win32';

test.runIf(posix)('empty directories and the permissions of directories come back, and go again by oops', async () => {
  const p = await start({ a: 'a\n', 'keys/k': 'k\n' });
  mkdirSync(p.path('uploads/tmp'), { recursive: true });
  chmodSync(p.path('keys'), 0o700);
  const turn = await p.turn(() => {
    p.write({ a: 'A\n' });
    p.delete('uploads');
    mkdirSync(p.path('made/deep'), { recursive: true });
    chmodSync(p.path('keys'), 0o755);
  });
  const state = () => [
    existsSync(p.path('uploads/tmp')),
    existsSync(p.path('made')),
    statSync(p.path('keys')).mode & 0o777,
  ];
  await p.undo(turn);
  expect(state()).toEqual([true, false, 0o700]);
  await p.oops();
  expect(state()).toEqual([false, true, 0o755]);
});

// Most users have a second group to give a file to.
const group = posix && process.getgroups().find((id) => id !== process.getgid() && id !== 65_534);

test.runIf(group)('a file that is written over keeps its group', async () => {
  const p = await start({ a: 'a\n' });
  chownSync(p.path('a'), -1, group);
  await p.undo(await p.turn({ a: 'A\n' }));
  expect(statSync(p.path('a')).gid).toBe(group);
});

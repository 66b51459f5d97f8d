import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { start } from '../testing/start';

/** Lets user 1234 read and write, and the file's group nothing. */
const ACL = '0x0200000001000600ffffffff02000600d204000004000000ffffffff10000600ffffffff20000000ffffffff';

test.skipIf(spawnSync('setfattr').error)('a replaced file keeps its extended attributes and its ACL', async () => {
  const p = await start({ 'dir/é': 'old\n', 'read-only': 'old\n' });
  const run = (program, ...args) => execFileSync(program, args, { cwd: p.root, encoding: 'utf8' });
  const attributes = () => run('getfattr', '--dump', '--match=-', 'dir/é', 'read-only');
  run('setfattr', '--name=user.origin', '--value=kept', 'dir/é', 'read-only');
  run('setfattr', '--name=system.posix_acl_access', `--value=${ACL}`, 'dir/é');
  const [before, disk] = [attributes(), p.disk()];
  const turn = await p.turn(() => [
    p.write({ 'dir/é': 'new\n', 'read-only': 'new\n' }),
    chmodSync(p.path('read-only'), 0o444),
  ]);
  await p.undo(turn);
  expect([attributes(), p.disk()]).toEqual([before, disk]);
});

import { chmodSync, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { startWorld } from '../../../e2e/support/world';
import { start } from '../testing/start';

/** Lets user 1234 read and write, and the file's group nothing. */
const ACL = '0200000001000600ffffffff02000600d204000004000000ffffffff10000600ffffffff20000000ffffffff';

const LINUX = process.platform === 'linux';
const xattr = () => createRequire(import.meta.url)('@napi-rs/xattr');
const attributesOf = (file) =>
  Object.fromEntries(
    xattr()
      .listAttributesSync(file)
      .filter((name) => !name.startsWith('security.'))
      .map((name) => [name, xattr().getAttributeSync(file, name).toString('hex')]),
  );
function mark(file) {
  xattr().setAttributeSync(file, 'user.origin', Buffer.from([0, 255]));
  xattr().setAttributeSync(file, 'system.posix_acl_access', Buffer.from(ACL, 'hex'));
}
const MARKED = { 'user.origin': '00ff', 'system.posix_acl_access': ACL };

test.runIf(LINUX)(
  'files come back with their extended attributes and ACLs, however a turn took those away',
  async () => {
    const names = ['dir/é', 'read-only', 'deleted', 'swapped'];
    const p = await start(Object.fromEntries([...names, 'later'].map((name) => [name, `old ${name}\n`])));
    for (const name of names) mark(p.path(name));
    xattr().setAttributeSync(p.path('later'), 'user.state', '0');
    const disk = p.disk();
    const turn = await p.turn(() => {
      p.write({ 'dir/é': 'new\n', 'read-only': 'new\n', temporary: 'new\n', later: 'new\n', added: 'new\n' });
      chmodSync(p.path('read-only'), 0o444);
      renameSync(p.path('temporary'), p.path('swapped'));
      rmSync(p.path('deleted'));
      xattr().setAttributeSync(p.path('later'), 'user.state', '1');
    });
    for (const name of ['later', 'added']) xattr().setAttributeSync(p.path(name), 'user.tag', 'a');

    await p.undo(turn);
    expect(names.map((name) => attributesOf(p.path(name)))).toEqual(names.map(() => MARKED));
    expect([attributesOf(p.path('later')), p.disk()]).toEqual([{ 'user.state': '30', 'user.tag': '61' }, disk]);
    expect(await p.folder.capture()).toBe(p.lastRestore.result);
    await p.oops();
    expect(['added', 'swapped'].map((name) => attributesOf(p.path(name)))).toEqual([{ 'user.tag': '61' }, {}]);
  },
);

test.runIf(LINUX)('attributes and permissions outlast the removal of the worktree', async () => {
  const { api, open } = await startWorld();
  const session = await open();
  await session.turn({ key: 'secret\n' });
  const file = `${session.cwd}/key`;
  mark(file);
  await session.turn({ other: 'other\n' });
  chmodSync(`${session.cwd}/other`, 0o600);
  await api.sessions.close({ ...session, removeWorktree: true });
  expect(existsSync(file)).toBe(false);
  await api.sessions.resume(session);
  expect([attributesOf(file), statSync(`${session.cwd}/other`).mode & 0o777]).toEqual([MARKED, 0o600]);
});

import {
  chmodSync,
  chownSync,
  existsSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { startWorld } from '../../../e2e/support/world';
import { writeAttributes } from '../objects/attributes';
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
  await session.turn({ other: 'other\n', 'dir/inner/a': 'a\n' });
  for (const dir of ['dir', 'dir/inner']) xattr().setAttributeSync(`${session.cwd}/${dir}`, 'user.tag', 'a');
  chmodSync(`${session.cwd}/other`, 0o600);
  await api.sessions.close({ ...session, removeWorktree: true });
  expect(existsSync(file)).toBe(false);
  await api.sessions.resume(session);
  expect([attributesOf(file), statSync(`${session.cwd}/other`).mode & 0o777]).toEqual([MARKED, 0o600]);
  expect(attributesOf(`${session.cwd}/dir/inner`)).toEqual({ 'user.tag': '61' });
});

test.runIf(LINUX)('directories that a restore makes again have their attributes, ACLs and special bits', async () => {
  const p = await start({ 'shared/inner/a': 'a\n', 'shared/plain/b': 'b\n' });
  mkdirSync(p.path('shared/empty'));
  for (const dir of ['shared', 'shared/inner', 'shared/empty']) {
    mark(p.path(dir));
    xattr().setAttributeSync(p.path(dir), 'user.é', 'x');
    xattr().setAttributeSync(p.path(dir), 'system.posix_acl_default', Buffer.from(ACL, 'hex'));
    chmodSync(p.path(dir), 0o3770);
  }
  const state = () =>
    ['', 'inner', 'empty', 'plain', 'plain/b'].map((name) => [
      attributesOf(p.path(`shared/${name}`)),
      statSync(p.path(`shared/${name}`)).mode & 0o7777,
    ]);
  const before = state();
  await p.undo(await p.turn(() => p.delete('shared')));
  expect(state()).toEqual(before);

  await p.undo(await p.turn(() => (p.write({ c: 'c\n' }), chmodSync(p.path('shared'), 0o3777))));
  expect(statSync(p.path('shared')).mode & 0o7777).toBe(0o3770);
});

test.runIf(LINUX)('setuid and setgid bits come back, whether a turn deleted the file or wrote it', async () => {
  const p = await start({ deleted: 'a\n', written: 'a\n' });
  for (const name of ['deleted', 'written']) chmodSync(p.path(name), 0o6755);
  const turn = await p.turn(() => {
    p.delete('deleted');
    p.write({ written: 'b\n' });
  });
  await p.undo(turn);
  expect(['deleted', 'written'].map((name) => statSync(p.path(name)).mode & 0o7777)).toEqual([0o6755, 0o6755]);
  expect(await p.folder.capture()).toBe(p.lastRestore.result);
});

// Only root, outside a user namespace, can give a file away.
function canGiveAway(file) {
  try {
    return (chownSync(file, 1234, 4321), true);
  } catch {
    return false;
  }
}

test.runIf(LINUX)('a deleted file that only its owner and group could read comes back as theirs', async ({ skip }) => {
  const p = await start({ key: 'a\n' });
  if (!canGiveAway(p.path('key'))) skip();
  chmodSync(p.path('key'), 0o640);
  await p.undo(await p.turn(() => p.delete('key')));
  expect(statSync(p.path('key'))).toMatchObject({ uid: 1234, gid: 4321 });
});

test.runIf(LINUX)('a set-id bit is left out if the file cannot be given to its owner', async () => {
  const p = await start({ tool: 'a\n' });
  // To chown, this id means "leave it as it is".
  writeAttributes(p.path('tool'), JSON.stringify([['', `-1:-1:${0o6000}`]]), 0o755);
  expect(statSync(p.path('tool')).mode & 0o7777).toBe(0o755);
});

test.runIf(LINUX)('a file whose name is not UTF-8 keeps its attributes when it is written over', async () => {
  const p = await start({ a: 'old\n' });
  const file = Buffer.from(p.path('caf\xe9'), 'latin1');
  mark(p.path('a'));
  renameSync(p.path('a'), file);
  await p.undo(await p.turn(() => writeFileSync(file, 'new\n')));
  linkSync(file, p.path('a'));
  expect([p.read('a'), attributesOf(p.path('a'))]).toEqual(['old\n', MARKED]);
});

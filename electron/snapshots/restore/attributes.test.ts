import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  chownSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { xattr } from '../../../e2e/support/xattr';
import { startWorld } from '../../../e2e/support/world';
import { writeAttributes } from '../attributes/attributes';
import { extendedAttributes } from '../attributes/posix';
import { start } from '../testing/start';

/** Lets user 1234 read and write, and the file's group nothing. */
const ACL = '0200000001000600ffffffff02000600d204000004000000ffffffff10000600ffffffff20000000ffffffff';

const LINUX = process.platform === 'linux';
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

test.runIf(LINUX)('attributes, permissions and hard links outlast the removal of the worktree', async () => {
  const { api, open } = await startWorld();
  const session = await open();
  await session.turn({ key: 'secret\n' });
  const file = `${session.cwd}/key`;
  mark(file);
  await session.turn({ other: 'other\n', 'dir/inner/a': 'a\n' });
  for (const dir of ['dir', 'dir/inner']) xattr().setAttributeSync(`${session.cwd}/${dir}`, 'user.tag', 'a');
  chmodSync(`${session.cwd}/other`, 0o600);
  linkSync(`${session.cwd}/other`, `${session.cwd}/dir/twin`);
  mkdirSync(`${session.cwd}/uploads/tmp`, { recursive: true });
  chmodSync(`${session.cwd}/uploads`, 0o555);
  await api.sessions.close({ ...session, removeWorktree: true });
  expect(existsSync(file)).toBe(false);
  await api.sessions.resume(session);
  expect([attributesOf(file), statSync(`${session.cwd}/other`).mode & 0o777]).toEqual([MARKED, 0o600]);
  expect(attributesOf(`${session.cwd}/dir/inner`)).toEqual({ 'user.tag': '61' });
  expect([existsSync(`${session.cwd}/uploads/tmp`), statSync(`${session.cwd}/uploads`).mode & 0o777]).toEqual([
    true,
    0o555,
  ]);
  chmodSync(`${session.cwd}/uploads`, 0o755);
  expect(statSync(`${session.cwd}/dir/twin`).ino).toBe(statSync(`${session.cwd}/other`).ino);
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

test.runIf(LINUX)('deleted files and directories come back with their owners', async ({ skip }) => {
  const p = await start({ 'dir/theirs': 'a\n', 'dir/mine': 'a\n' });
  if (!['dir', 'dir/theirs'].every((name) => canGiveAway(p.path(name)))) skip();
  chmodSync(p.path('dir'), 0o2775);
  await p.undo(await p.turn(() => p.delete('dir')));
  const owners = ['dir', 'dir/theirs', 'dir/mine'].map((name) => statSync(p.path(name)).gid);
  expect([statSync(p.path('dir/theirs')).uid, owners]).toEqual([1234, [4321, 4321, process.getgid()]]);
});

test.runIf(LINUX)('a set-id bit is left out if the file cannot be given to its owner', async () => {
  const p = await start({ tool: 'a\n' });
  // To chown, this id means "leave it as it is".
  writeAttributes(p.path('tool'), JSON.stringify([['', `-1:-1:${0o6000}`]]), 0o755, statSync(p.path('tool')));
  expect(statSync(p.path('tool')).mode & 0o7777).toBe(0o755);
});

test.runIf(LINUX).each([
  ['written over', (file) => writeFileSync(file, 'new\n')],
  ['deleted', (file) => rmSync(file)],
])('a file whose name is not UTF-8 keeps its attributes when it is %s', async (_, change) => {
  const p = await start({ a: 'old\n' });
  const file = Buffer.from(p.path('caf\xe9'), 'latin1');
  mark(p.path('a'));
  renameSync(p.path('a'), file);
  await p.undo(await p.turn(() => change(file)));
  linkSync(file, p.path('a'));
  expect([p.read('a'), attributesOf(p.path('a'))]).toEqual(['old\n', MARKED]);
});

test.runIf(LINUX)('a turn that changes attributes alone lists them, and so does its undo', async () => {
  const p = await start({ tagged: 'a\n', 'dir/a': 'a\n' });
  const turn = await p.turn(() =>
    ['tagged', 'dir'].map((name) => xattr().setAttributeSync(p.path(name), 'user.tag', '')),
  );
  const otherChanges = ['dir/', 'tagged'].map((path) => ({ path, kind: 'attributes' }));
  expect(await p.store.otherChanges(turn.pre, turn.post)).toEqual(otherChanges);
  expect(await p.undo(turn)).toMatchObject({ changes: [], otherChanges });
  expect([attributesOf(p.path('tagged')), attributesOf(p.path('dir'))]).toEqual([{}, {}]);
  await p.oops();
  expect(attributesOf(p.path('tagged'))).toEqual({ 'user.tag': '' });
});

test.runIf(LINUX)('a save in the Files tab keeps the attributes and the ACL', async () => {
  const { api, open } = await startWorld();
  const session = await open();
  await session.turn({ key: 'secret\n' });
  mark(`${session.cwd}/key`);
  const { version, style } = await api.files.read({ ...session, path: 'key' });
  await api.files.save({ ...session, path: 'key', draft: { base: version, style, text: 'other\n' } });
  expect([readFileSync(`${session.cwd}/key`, 'utf8'), attributesOf(`${session.cwd}/key`)]).toEqual(['other\n', MARKED]);
});

test.runIf(LINUX)("undo takes back a turn's changes to attributes alone, and oops makes them again", async () => {
  const p = await start({ tool: 'a\n', tagged: 'a\n', 'dir/inner/a': 'a\n' });
  const dirs = ['dir', 'dir/inner'];
  chmodSync(p.path('tool'), 0o6755);
  mark(p.path('tagged'));
  for (const dir of dirs) chmodSync(p.path(dir), 0o2755);
  const state = () =>
    ['tool', 'tagged', ...dirs].map((name) => [attributesOf(p.path(name)), statSync(p.path(name)).mode]);
  const before = state();
  const turn = await p.turn(() => {
    p.write({ added: 'a\n' });
    for (const name of ['tool', ...dirs]) chmodSync(p.path(name), 0o755);
    for (const dir of dirs) xattr().setAttributeSync(p.path(dir), 'user.tag', 'a');
    xattr().removeAttributeSync(p.path('tagged'), 'user.origin');
  });
  const after = state();
  await p.undo(turn);
  expect(state()).toEqual(before);
  await p.oops();
  expect(state()).toEqual(after);
});

test.runIf(LINUX)('going back to a snapshot of 0.1.0, which held no attributes, takes none away', async () => {
  const p = await start({ 'dir/a': 'old\n' });
  for (const name of ['dir', 'dir/a']) mark(p.path(name));
  const turn = await p.turn({ 'dir/a': 'new\n' });
  const git = (args, input) => String(execFileSync('git', [`--git-dir=${p.storeDir}`, ...args], { input })).trim();
  const { directoryAttributes: _, ...meta } = JSON.parse(git(['show', `${turn.pre}:meta.json`]));
  const [files, blob] = [
    git(['rev-parse', `${turn.pre}:files`]),
    git(['hash-object', '-w', '--stdin'], JSON.stringify(meta)),
  ];
  await p.back(git(['mktree'], `040000 tree ${files}\tfiles\n100644 blob ${blob}\tmeta.json\n`));
  expect([p.read('dir/a'), ...['dir', 'dir/a'].map((name) => attributesOf(p.path(name)))]).toEqual([
    'old\n',
    MARKED,
    MARKED,
  ]);
});

test.runIf(LINUX)("undo takes a turn's entry out of an ACL that later work added to", async () => {
  const p = await start({ a: 'a\n' });
  const aclFor = (...users) => ACL.replace('02000600d2040000', users.map((id) => `02000600${id}000000`).join(''));
  const allow = (...users) =>
    xattr().setAttributeSync(p.path('a'), 'system.posix_acl_access', Buffer.from(aclFor(...users), 'hex'));
  allow('01');
  const turn = await p.turn(() => allow('02'));
  await p.turn(() => allow('02', '03'));
  await p.undo(turn);
  expect(attributesOf(p.path('a'))).toEqual({ 'system.posix_acl_access': aclFor('01', '03') });
});

test.runIf(LINUX)('undo names the attributes that later work has changed again or moved', async () => {
  const p = await start({ again: 'a\n', moved: 'm\n', plain: 'p\n' });
  const tag = (name, value) => xattr().setAttributeSync(p.path(name), 'user.tag', value);
  const turn = await p.turn(() => ['again', 'moved', 'plain'].map((name) => tag(name, '1')));
  await p.turn(() => (tag('again', '2'), p.move('moved', 'elsewhere')));
  const { otherChanges, notes } = await p.undo(turn);
  expect(otherChanges).toEqual([{ path: 'plain', kind: 'attributes' }]);
  expect(notes.at(-1)).toMatch(/stay as they are .*: again, moved\.$/);
});

test.runIf(LINUX)('an attribute whose name is not UTF-8 comes back', async () => {
  const p = await start({ a: 'a\n' });
  const [values, name] = [extendedAttributes('linux'), 'user.caf\xe9'];
  values.set(p.path('a'), name, Buffer.from('1'));
  await p.undo(await p.turn(() => p.delete('a')));
  expect([values.names(p.path('a')), String(values.get(p.path('a'), name))]).toEqual([[name], '1']);
});

test.runIf(LINUX)('one of two files whose names read alike is not undone with the other', async () => {
  const p = await start({ a: 'a\n' });
  const turn = await p.turn(() =>
    ['\xfe', '\xff'].map((name) => writeFileSync(Buffer.from(p.path(name), 'latin1'), name)),
  );
  await expect(p.undo({ ...turn, file: '\ufffd' })).rejects.toThrow('Several files');
});

import { chmodSync, existsSync, statSync } from 'node:fs';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { xattr } from '../../../e2e/support/xattr';
import { start } from '../testing/start';

const NOBODY = 65_534;

function lock(p, name, mode) {
  chmodSync(p.path(name), mode);
  onTestFinished(() => chmodSync(p.path(name), 0o755));
}

describe.runIf(process.platform !== 'win32')('without permission', () => {
  // Permissions do not bind root. This file's name gives it a process of its own, so it can give root up for good.
  beforeAll(() => {
    if (process.getuid() !== 0) return;
    process.setgid(NOBODY);
    process.setuid(NOBODY);
  });

  test('unreadable files and directories are reported and left alone, and the rest is captured', async () => {
    const p = await start({ a: 'a\n', file: 'file\n', 'closed/f': 'closed\n', 'unsearchable/f': 'f\n' });
    const turn = await p.turn(() => {
      p.write({ a: 'A\n' });
      lock(p, 'file', 0);
      lock(p, 'closed', 0);
      lock(p, 'unsearchable', 0o444);
    });
    expect(await p.changed(turn)).toEqual(['modified a']);
    expect(await p.store.notCovered(turn.post)).toEqual(
      ['closed/', 'file', 'unsearchable/'].map((path) => ({ path, reason: 'unreadable' })),
    );
    expect(await p.folder.capture()).toBe(turn.post);
    expect(await p.back(turn.pre)).toMatchObject({
      changes: [{ path: 'a' }],
      notes: expect.arrayContaining(['Unreadable files are left alone: closed/, file, unsearchable/.']),
    });

    for (const name of ['file', 'closed', 'unsearchable']) chmodSync(p.path(name), 0o755);
    expect(await p.store.notCovered(await p.folder.capture())).toEqual([]);
    expect(await p.back(turn.post)).toMatchObject({ changes: [{ path: 'a' }] });
    expect(await p.changed(await p.turn({ 'closed/f': 'watched again\n' }))).toEqual(['modified closed/f']);
  });

  test('a read-only directory stops a restore before its first write', async () => {
    const p = await start({ a: 'a\n', 'locked/f': 'f\n', z: 'z\n' });
    const turn = await p.turn({ a: 'A\n', 'locked/f': 'F\n', z: 'Z\n' });
    lock(p, 'locked', 0o555);
    const before = p.disk();
    const reason = expect.stringContaining('locked is not writable');
    expect(await p.undo(turn)).toEqual({ status: 'refused', reason, forceable: false });
    expect(p.disk()).toEqual(before);
  });

  test('a directory that turns read-only part-way has the restore rolled back', async () => {
    const p = await start({ a: 'a\n', 'locked/f': 'f\n' });
    const turn = await p.turn({ a: 'A\n', 'locked/f': 'F\n' });
    const before = p.disk();
    await expect(p.undo(turn, { onPlanned: async () => lock(p, 'locked', 0o555) })).rejects.toThrow('EACCES');
    expect(p.disk()).toEqual(before);
  });

  test('a read-only directory that a restore brings back or takes away does not stop it', async () => {
    const p = await start({ 'locked/inner/f': 'f\n' });
    const dirs = ['locked/inner', 'locked'];
    const modes = () => dirs.map((dir) => existsSync(p.path(dir)) && statSync(p.path(dir)).mode & 0o777);
    const setModes = (mode) => dirs.map((dir) => chmodSync(p.path(dir), mode));
    setModes(0o555);
    await p.undo(await p.turn(() => (setModes(0o755), p.delete('locked'))));
    expect([modes(), p.read('locked/inner/f')]).toEqual([[0o555, 0o555], 'f\n']);
    const undo = p.lastRestore;
    const failing = { onApplied: () => Promise.reject(new Error('no room')) };
    await expect(p.restore({ kind: 'oops', pre: undo.safety, post: undo.result }, failing)).rejects.toThrow('no room');
    expect([modes(), p.read('locked/inner/f')]).toEqual([[0o555, 0o555], 'f\n']);
    await p.oops(undo);
    expect(modes()).toEqual([false, false]);
  });

  test.runIf(process.platform === 'linux')(
    'a read-only directory gets its attributes back, and stays read-only',
    async () => {
      const p = await start({ 'locked/f': 'f\n' });
      lock(p, 'locked', 0o555);
      const turn = await p.turn(() => {
        chmodSync(p.path('locked'), 0o755);
        xattr().setAttributeSync(p.path('locked'), 'user.tag', 'a');
        chmodSync(p.path('locked'), 0o555);
      });
      await p.undo(turn);
      expect([xattr().listAttributesSync(p.path('locked')), statSync(p.path('locked')).mode & 0o777]).toEqual([
        [],
        0o555,
      ]);
    },
  );

  test('a read-only file is restored', async () => {
    const p = await start({ f: 'old\n' });
    const turn = await p.turn({ f: 'new\n' });
    chmodSync(p.path('f'), 0o444);
    await p.undo(turn);
    expect(p.disk()).toEqual({ f: '444 old\n' });
  });
});

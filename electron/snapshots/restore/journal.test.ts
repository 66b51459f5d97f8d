import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, symlinkSync, openSync, readdirSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { canMount, MOUNT_NAMESPACE } from '../../../e2e/support/mounts';
import { Refusal } from '../../base/refusal';
import { intercept, systemError } from '../testing/intercept';
import { Project } from '../testing/project';
import { start } from '../testing/start';

// One test starts a process for each point of a restore, and a bundle loads several times faster than its sources.
let bundles;
beforeAll(async () => {
  bundles = mkdtempSync(join(tmpdir(), 'turnwise-scripts-'));
  // Native modules stay outside a bundle.
  symlinkSync(join(import.meta.dirname, '../../../node_modules'), join(bundles, 'node_modules'), 'junction');
  const input = ['killed-restore.ts', 'full-disk.ts'].map((name) => join(import.meta.dirname, '../testing', name));
  const rolldownOptions = { input, output: { entryFileNames: '[name].mjs', chunkFileNames: '[name].mjs' } };
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: { ssr: true, outDir: bundles, rolldownOptions },
  });
  return () => rmSync(bundles, { recursive: true });
});
const script = (name) => join(bundles, `${name}.mjs`);

/** Going back makes this many renames: every kind of step, both swaps of a file and a directory included. */
const RENAMES = 8;

async function prepare() {
  const p = await start({ edited: 'old\n', 'deleted/deep/f': 'deleted\n', file: 'file\n', 'dir/f': 'dir\n' });
  const wanted = p.disk();
  const { pre } = await p.turn(() => {
    for (const name of ['deleted', 'file', 'dir']) p.delete(name);
    p.write({ edited: 'new\n', 'added/f': 'added\n', 'file/f': 'was a file\n', dir: 'was a directory\n' });
  });
  return { p, pre, wanted, before: p.disk() };
}

function onRename(p, number, action) {
  let renames = 0;
  const stop = intercept('renameSync', (path) => path.startsWith(p.root) && number(++renames) && action());
  onTestFinished(stop);
  return stop;
}

const fail = () => {
  throw systemError('EIO');
};

describe('a killed restore', () => {
  async function kill(p, snapshot, point) {
    await p.store.close();
    const { status, stderr } = spawnSync(process.execPath, [script('killed-restore'), p.dir, snapshot, point]);
    expect({ finished: status === 0, stderr: stderr.toString() }).toEqual({ finished: false, stderr: '' });
  }

  test('is rolled back at the next start, wherever it stopped', async () => {
    const { p, pre, before } = await prepare();
    const names = readdirSync(p.root);
    for (const point of ['onPlanned', ...Array.from({ length: RENAMES }, (_, index) => String(index + 1))]) {
      await kill(p, pre, point);
      expect(p.git('status', '--porcelain')).not.toContain('turnwise');
      expect(await p.open()).toEqual([{ id: 'restore', applied: false }]);
      expect(p.disk()).toEqual(before);
      expect(readdirSync(p.root)).toEqual(names);
    }
    expect(await p.store.recover()).toEqual([]);
  });

  test('is finished at the next start if its last file was written', async () => {
    const { p, pre, wanted } = await prepare();
    await kill(p, pre, 'onApplied');
    expect(await p.open()).toEqual([{ id: 'restore', applied: true }]);
    expect(p.disk()).toEqual(wanted);
    expect(readdirSync(p.root)).not.toContain('added');
  });

  test('keeps what was written between the kill and the next start', async () => {
    const { p, pre, before } = await prepare();
    await kill(p, pre, String(RENAMES));
    p.write({ edited: 'by hand\n' });
    expect(await p.open()).toEqual([{ id: 'restore', applied: false, problem: expect.stringContaining('edited') }]);
    expect(p.disk()).toEqual({ ...before, edited: expect.stringContaining('by hand') });
  });

  test('is rolled back from the store if its staging directory was removed', async () => {
    const { p, pre, before } = await prepare();
    await kill(p, pre, String(RENAMES - 1));
    p.delete(readdirSync(p.root).find((name) => name.startsWith('.turnwise')));
    expect(await p.open()).toEqual([{ id: 'restore', applied: false }]);
    expect(p.disk()).toEqual(before);
  });

  test('is reported once if its folder is gone', async () => {
    const { p, pre } = await prepare();
    await kill(p, pre, '3');
    p.delete('');
    expect(await p.open()).toMatchObject([{ applied: false, problem: expect.stringContaining('is gone') }]);
    expect(await p.store.recover()).toEqual([]);
  });

  test.each(['capture', 'restore'])('is rolled back by the next %s where its folder was moved to', async (next) => {
    const { p, pre, before } = await prepare();
    await kill(p, pre, String(RENAMES - 1));
    p.move('', '../moved');
    await p.open();
    await p.store.close();
    expect(await p.open()).toEqual([]);

    // Another folder at the old place is none of its business.
    p.init({ edited: 'old\n' });
    await p.back(await p.folder.capture());
    expect(Object.keys(p.disk())).toEqual(['edited']);
    p.delete('');

    p.folder = p.track(p.path('../moved'));
    await (next === 'capture' ? p.folder.capture() : p.back(pre, { dryRun: true }));
    p.move('../moved', '');
    expect(p.disk()).toEqual(before);
    expect(readdirSync(join(p.storeDir, 'journal'))).toEqual([]);
  });

  test('is rolled back where its folder was moved to, also without its staging directory', async () => {
    const { p, pre, before } = await prepare();
    await kill(p, pre, String(RENAMES - 1));
    p.delete(readdirSync(p.root).find((name) => name.startsWith('.turnwise')));
    p.move('', '../moved');
    await p.open();
    await p.track(p.path('../moved')).capture();
    p.move('../moved', '');
    expect(p.disk()).toEqual(before);
  });

  test('is rolled back when its folder is put back', async () => {
    const { p, pre, before } = await prepare();
    await kill(p, pre, String(RENAMES - 1));
    p.move('', '../moved');
    await p.open();
    await expect(p.folder.capture()).rejects.toThrow('no longer exists');
    p.move('../moved', '');
    await p.folder.capture();
    expect(p.disk()).toEqual(before);
  });
});

describe('a failing restore', () => {
  test('changes nothing, whichever write fails', async () => {
    const { p, pre, wanted, before } = await prepare();
    for (let failing = 1; failing <= RENAMES; failing++) {
      const stop = onRename(p, (number) => number === failing, fail);
      await expect(p.back(pre)).rejects.toThrow(new Refusal('The restore failed: EIO: injected. Nothing was changed.'));
      stop();
      expect(p.disk()).toEqual(before);
    }
    await p.back(pre);
    expect(p.disk()).toEqual(wanted);
  });

  test.each(['onPlanned', 'onApplied'])('changes nothing if %s throws', async (hook) => {
    const { p, pre, before } = await prepare();
    await expect(p.back(pre, { [hook]: fail })).rejects.toThrow('Nothing was changed');
    expect(p.disk()).toEqual(before);
    expect(await p.store.recover()).toEqual([]);
  });

  test('that cannot be rolled back says so, and is rolled back before the next restore', async () => {
    const { p, pre, before } = await prepare();
    const stop = onRename(p, (number) => number > 4, fail);
    await expect(p.back(pre)).rejects.toThrow('could not be rolled back');
    await expect(p.back(pre)).rejects.toThrow('could not be rolled back');
    stop();
    await p.back(pre, { dryRun: true });
    expect(p.disk()).toEqual(before);
  });

  test.runIf(canMount).each(['folder', 'store'])('changes nothing when the disk of the %s is full', (which) => {
    const p = new Project();
    onTestFinished(() => p.remove());
    const small = which === 'store' ? p.storeDir : p.root;
    const mount = ['sh', '-c', 'mkdir "$0" && mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"', small];
    const scenario = [process.execPath, script('full-disk'), p.dir, small];
    const output = execFileSync('unshare', [...MOUNT_NAMESPACE, ...mount, ...scenario]);
    expect(JSON.parse(output.toString())).toEqual({
      error: expect.stringMatching(/the disk is full|no space left/i),
      unchanged: true,
      partialPacks: [],
      restored: true,
    });
  });
});

describe('a write by a background command during a restore', () => {
  test.each(['edited', 'deleted/deep/f', 'deleted', 'file/extra'])('to %s stops it and is kept', async (name) => {
    const { p, pre, before } = await prepare();
    const onPlanned = async () => p.write({ [name]: 'background\n' });
    await expect(p.back(pre, { onPlanned })).rejects.toThrow('changed while the restore ran');
    expect(p.disk()).toEqual({ ...before, [name]: expect.stringContaining('background') });
  });

  test.runIf(process.platform !== 'win32')('through an open file that was already replaced is kept', async () => {
    const { p, pre, before } = await prepare();
    const log = openSync(p.path('edited'), 'a');
    onTestFinished(() => closeSync(log));
    onRename(
      p,
      (number) => number === RENAMES,
      () => writeSync(log, 'late\n'),
    );
    await expect(p.back(pre)).rejects.toThrow('edited changed while the restore ran');
    expect(p.disk()).toEqual({ ...before, edited: `${before.edited}late\n` });
  });
});

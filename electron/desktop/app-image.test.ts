import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { dropOtherCopies, inAppImage, keepCopy, withoutAppImage } from './app-image';

test.skipIf(process.platform === 'win32')(
  "an AppImage's copy outlives its mount, and keeps its path through an upgrade",
  async () => {
    const root = mkdtempSync(path.join(os.tmpdir(), 'turnwise-image-'));
    onTestFinished(() => rmSync(root, { recursive: true, force: true }));
    const [mount, copies] = [path.join(root, 'mount'), path.join(root, 'copies')];
    const run = async (version) => {
      mkdirSync(mount);
      writeFileSync(path.join(mount, 'app'), version, { mode: 0o755 });
      symlinkSync('app', path.join(mount, 'link'));
      const copy = await keepCopy(mount, copies, version);
      rmSync(mount, { recursive: true });
      return copy;
    };
    mkdirSync(path.join(copies, 'draft/cut-short'), { recursive: true });
    const copy = await run('1.0.0');
    expect(readdirSync(copy)).toEqual(['app', 'link']);
    expect([await run('1.0.0'), await run('2.0.0')]).toEqual([copy, copy]);
    expect(readFileSync(path.join(copy, 'link'), 'utf8')).toBe('2.0.0');
    expect(statSync(path.join(copy, 'app')).mode & 0o100).toBe(0o100);
    expect(readdirSync(copies)).toEqual(['1.0.0', '2.0.0', 'current']);
    await dropOtherCopies(copies, '2.0.0');
    expect(readdirSync(copies)).toEqual(['2.0.0', 'current']);
  },
);

test("agents get none of an AppImage's environment", () => {
  const env = {
    APPIMAGE: '/a/T.AppImage',
    APPDIR: '/m',
    ARGV0: 'T',
    PATH: '/m:/m/usr/sbin:/mine:/bin',
    LD_LIBRARY_PATH: '/m/usr/lib',
    HOME: '/h',
  };
  expect(withoutAppImage(env, '/m')).toEqual({ PATH: '/mine:/bin', HOME: '/h' });
  expect([inAppImage('/m/turnwise-app', env), inAppImage('/opt/Turnwise/turnwise-app', env)]).toEqual([true, false]);
});

import { execFileSync } from 'node:child_process';
import { readdirSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { newWorld } from '../support/world';
import { doMainJob } from './main-job';

test.each(process.env.TURNWISE_BINS.split(','))(
  '%s/turnwise does the main job, and hands the package to Electron',
  async (bin) => {
    const world = newWorld();
    const command = path.join(process.env.TURNWISE_INSTALLS, bin, 'turnwise');
    const installed = path.join(realpathSync(command), '../../..');
    const shipped = readdirSync(installed).filter((name) => name !== 'node_modules');
    expect(shipped).toEqual([
      'CHANGELOG.md',
      'CONTRIBUTING.md',
      'LICENSE',
      'README.md',
      'dist',
      'docs',
      'package.json',
      'resources',
    ]);
    await doMainJob(world, command);

    // The real `electron` package answers, and names this stand-in for its binary.
    writeFileSync(path.join(world.bin, 'electron'), '#!/bin/sh\necho "$@"\n', { mode: 0o755 });
    const env = { ...world.env, DISPLAY: ':0', ELECTRON_OVERRIDE_DIST_PATH: world.bin };
    const printed = execFileSync(command, [world.home], { env, encoding: 'utf8', timeout: 60_000 });
    expect(printed).toBe(`${installed}/ --open=${world.home}\n`);
  },
);

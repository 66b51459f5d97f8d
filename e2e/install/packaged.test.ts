import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { Arch, build, Platform } from 'electron-builder';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { commandScripts, installCommand } from '../../electron/desktop/command';
import { builderConfig } from '../../scripts/packaging/config';
import { missingFiles } from '../../scripts/packaging/missing-files';
import { writeElectron } from '../support/electron/executable';
import { newWorld } from '../support/world';
import { doMainJob } from './main-job';

/** The marker, the version and the count that precede the fuses in Electron's binary. */
const FUSES = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09';

/** Stands in for Electron: it is Node when asked to be, and otherwise writes down how it was started. */
function placeholderElectron(world) {
  const folder = path.join(world.root, 'electron');
  mkdirSync(path.join(folder, 'resources'), { recursive: true });
  writeElectron(path.join(folder, 'electron'), `echo "app $*" > "$HOME/started"; exit\n# ${FUSES}111111111`);
  return folder;
}

test('the packaged app holds all that it loads, and its command does the main job and opens it', async () => {
  const world = newWorld();
  const config = builderConfig({ TURNWISE_HOMEPAGE: 'https://example.com/turnwise' });
  const output = path.join(world.root, 'release');
  // This also validates the whole configuration against the builder's schema.
  await build({
    targets: Platform.LINUX.createTarget('dir', Arch[process.arch]),
    config: { ...config, electronDist: placeholderElectron(world), directories: { ...config.directories, output } },
  });
  const folder = path.join(
    output,
    readdirSync(output).find((name) => name.endsWith('unpacked')),
  );
  const [executable, app] = [path.join(folder, 'turnwise-app'), path.join(folder, 'resources/app')];
  expect(readFileSync(executable, 'latin1')).toContain(`${FUSES}111011101`);
  expect(readdirSync(app)).toEqual(['LICENSE', 'dist', 'node_modules', 'package.json', 'resources']);
  expect(readdirSync(path.join(app, 'node_modules'))).not.toContain('electron');
  expect(readdirSync(path.join(app, 'node_modules/node-pty/prebuilds'))).toEqual([`linux-${process.arch}`]);
  expect(parse(readFileSync(path.join(folder, 'resources/app-update.yml'), 'utf8'))).toMatchObject({
    url: 'https://example.com/turnwise/releases/latest/download',
    channel: `latest-${process.arch}`,
  });
  expect(JSON.parse(readFileSync(path.join(app, 'package.json'), 'utf8'))).toMatchObject({
    homepage: 'https://example.com/turnwise',
    signedForMac: false,
  });
  const notices = readFileSync(path.join(app, 'dist/renderer/LICENSES.md'), 'utf8');
  for (const name of ['react', '@shikijs/core', '@fontsource-variable/inter']) expect(notices).toContain(`## ${name} `);

  const scripts = commandScripts('linux', { executable, cli: path.join(app, 'dist/node/cli.js') }, {});
  await installCommand(world.bin, scripts, world.env.PATH);
  const command = path.join(world.bin, 'turnwise');
  await doMainJob(world, command);
  execFileSync(command, [world.home], { env: { ...world.env, DISPLAY: ':0' }, timeout: 60_000 });
  const started = () => readFileSync(path.join(world.home, 'started'), 'utf8');
  await expect.poll(started, { timeout: 30_000 }).toBe(`app --open=${world.home}\n`);

  const missing = () => missingFiles(app, 'linux', process.arch);
  const named = (within, kind) => `${within}/${readdirSync(path.join(app, within)).find((name) => kind.test(name))}`;
  expect(missing()).toEqual([]);
  for (const file of [
    named('dist/node', /^own-engine-/),
    named('dist/renderer/assets', /\.woff2$/),
    named('dist/renderer/assets', /worker.*\.js$/),
    'node_modules/@xterm/headless/package.json',
    'node_modules/open/package.json',
    'node_modules/electron-updater/package.json',
    'node_modules/detect-libc/package.json',
    'resources/tray.png',
  ]) {
    renameSync(path.join(app, file), path.join(world.root, 'aside'));
    expect(missing()).toEqual([file]);
    renameSync(path.join(world.root, 'aside'), path.join(app, file));
  }
  expect(missingFiles(app, 'darwin', 'x64')).toContain('node_modules/@libsql/darwin-x64/index.node');
});

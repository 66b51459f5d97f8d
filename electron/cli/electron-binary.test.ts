// @module-tag posix
import { once } from 'node:events';
import { chmodSync, cpSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeElectron } from '../../e2e/support/electron/executable';
import { newWorld } from '../../e2e/support/world';
import { START_FAILED } from '../../shared/desktop';
import { isTooOld, usableElectron } from './electron-binary';

const MODULES = path.join(import.meta.dirname, '../../node_modules');
const program = (world, name, script) =>
  writeFileSync(path.join(world.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

/** A server that has nothing, and as a proxy lets nothing through. */
async function refusingServer() {
  const asked = [];
  const server = createServer(({ url }, response) => (asked.push(url), response.writeHead(404).end()));
  server.on('connect', ({ url }, socket) => (asked.push(url), socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { asked, url: `http://127.0.0.1:${server.address().port}/` };
}

describe("Electron's own downloader", () => {
  async function withoutBinary() {
    const [world, mirror] = [newWorld(), await refusingServer()];
    for (const file of ['package.json', 'index.js', 'install.js', 'checksums.json']) {
      cpSync(path.join(MODULES, 'electron', file), path.join(world.root, 'node_modules/electron', file));
    }
    const find = (env) =>
      usableElectron(world.root, { ...world.env, NODE_PATH: MODULES, ELECTRON_MIRROR: mirror.url, ...env });
    return { world, mirror, find };
  }

  test('goes through the proxy @slow', async () => {
    const [{ mirror, find }, proxy] = [await withoutBinary(), await refusingServer()];
    await expect(find({ http_proxy: proxy.url })).rejects.toThrow('could not be downloaded');
    expect([proxy.asked, mirror.asked]).toEqual([[expect.stringContaining(new URL(mirror.url).host)], []]);
  });

  test("asks for Node's processor under Rosetta, and its error is shown @slow", async () => {
    const { world, find } = await withoutBinary();
    program(world, 'sysctl', 'echo 1');
    const onMac = path.join(world.root, 'mac.cjs');
    writeFileSync(onMac, "Object.defineProperty(process, 'platform', { value: 'darwin' });");
    await expect(find({ NODE_OPTIONS: `--require ${onMac}` })).rejects.toThrow(
      new RegExp(`404.*-darwin-${process.arch}\\.zip`),
    );
  });
});

describe.runIf(process.platform === 'linux')('on Linux', () => {
  /** `unshare` is what tells whether the system grants user namespaces. */
  function withElectron(unshare, asApp) {
    const world = newWorld();
    const electron = writeElectron(path.join(world.root, "it's here/electron"), asApp);
    const helper = path.join(path.dirname(electron), 'chrome-sandbox');
    writeFileSync(helper, '', { mode: 0o755 });
    program(world, 'unshare', unshare);
    program(world, 'browser', '');
    Object.assign(world.env, {
      DISPLAY: ':none',
      BROWSER: 'browser',
      ELECTRON_OVERRIDE_DIST_PATH: path.dirname(electron),
    });
    return { world, electron, helper, find: (env) => usableElectron(MODULES, { ...world.env, ...env }) };
  }

  test('a denied sandbox is never turned off: the cure is printed, and the browser is served @slow', async () => {
    const { world } = withElectron('exit 1');
    const { url, messages } = await world.serve([]);
    const file = `'${world.root}/it'\\''s here/chrome-sandbox'`;
    await expect.poll(messages).toContain(`sudo chown root ${file} && sudo chmod 4755 ${file}\n`);
    expect(url).toContain('#token=');
  });

  test('a sandbox that only Electron is granted will do, and so will none if the user says so', async () => {
    const granted = withElectron('[ "$STAND_IN_EXECUTABLE" ]');
    expect(await granted.find()).toBe(granted.electron);
    const denied = withElectron('exit 1');
    await expect(denied.find()).rejects.toThrow('denies Electron its sandbox');
    expect(await denied.find({ ELECTRON_DISABLE_SANDBOX: '1' })).toBe(denied.electron);
  });

  test.runIf(process.getuid?.() === 0)('the cure is recognised', async () => {
    const { electron, helper, find } = withElectron('exit 1');
    chmodSync(helper, 0o4755);
    expect(await find()).toBe(electron);
  });

  test('an app whose engine cannot start is followed by the browser @slow', async () => {
    const { messages } = await withElectron('', `exit ${START_FAILED}`).world.serve([]);
    await expect.poll(messages).toMatch(/could not start its engine[^]*served to your browser/);
  });
});

test('macOS 12 is too old', () => {
  expect([isTooOld('darwin', '21.6.0'), isTooOld('darwin', '22.1.0'), isTooOld('linux', '6.8.0')]).toEqual([
    true,
    false,
    false,
  ]);
});

import { execFile } from 'node:child_process';
import { stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { quotePath } from '../../shared/terminal';
import { Refusal } from '../base/refusal';

const run = promisify(execFile);

/** The version of the kernel in macOS 13. */
const OLDEST_DARWIN = 22;
const SETUID = 0o4000;
const DENIED = 77;

/** Ubuntu lets anyone make a user namespace, and then denies every right in it, which only the mapping shows. */
const TRY_NAMESPACE = `
  const { status } = require('node:child_process').spawnSync('unshare', ['--user', '--map-root-user', 'true']);
  process.exit(status === 1 ? ${DENIED} : 0);`;

/** The binary of the `electron` package that `folder` uses. Throws a `Refusal` if it cannot be had, or would not start. */
export async function usableElectron(folder: string, env: NodeJS.ProcessEnv): Promise<string> {
  if (isTooOld(process.platform, os.release())) throw new Refusal('Electron needs macOS 13 or newer.');
  const electron = await download(folder, env);
  if (process.platform === 'linux' && !env.ELECTRON_DISABLE_SANDBOX) await requireSandbox(electron, env);
  return electron;
}

export const isTooOld = (platform: NodeJS.Platform, release: string) =>
  platform === 'darwin' && Number.parseInt(release) < OLDEST_DARWIN;

/** The package downloads its binary on first use. It is asked in a child, since a failure prints a stack trace. */
async function download(folder: string, env: NodeJS.ProcessEnv) {
  const settings = {
    // Under Rosetta it would fetch arm64, which cannot load the x64 modules that npm has installed.
    npm_config_arch: process.arch,
    ...(Object.keys(env).some((name) => /^https?_proxy$/i.test(name)) && { ELECTRON_GET_USE_PROXY: '1' }),
  };
  const notice = setTimeout(() => process.stderr.isTTY && console.error('Downloading Electron…'), 2000);
  try {
    const options = { cwd: folder, env: { ...env, ...settings } };
    const { stdout } = await run(process.execPath, ['--print', "require('electron')"], options);
    return stdout.trim().split('\n').at(-1)!;
  } catch (error) {
    // The first error is the downloader's. The package follows it with a general one.
    const cause = /^\w*Error\b.*/m.exec((error as { stderr?: string }).stderr ?? '')?.[0] ?? 'no reason given';
    throw new Refusal(
      `Electron's binary is not installed and could not be downloaded (${cause}). If your network needs one, set HTTPS_PROXY or ELECTRON_MIRROR.`,
    );
  } finally {
    clearTimeout(notice);
  }
}

/** Chromium aborts unless it has user namespaces or a setuid helper, and npm cannot install the latter. */
async function requireSandbox(electron: string, env: NodeJS.ProcessEnv) {
  const helper = path.join(path.dirname(electron), 'chrome-sandbox');
  const found = await stat(helper).catch(() => null);
  if (found?.uid === 0 && found.mode & SETUID) return;
  // Electron itself tries, since an AppArmor profile may grant to it what others are denied.
  const denied = await run(electron, ['--eval', TRY_NAMESPACE], { env: { ...env, ELECTRON_RUN_AS_NODE: '1' } }).then(
    () => false,
    ({ code }) => code === DENIED,
  );
  if (!denied) return;
  const file = quotePath(helper);
  throw new Refusal(
    `This system denies Electron its sandbox. To allow it, run this once: sudo chown root ${file} && sudo chmod 4755 ${file}`,
  );
}

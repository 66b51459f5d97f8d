import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, rename, rm, symlink } from 'node:fs/promises';
import path from 'node:path';

const CURRENT = 'current';
const OF_THE_RUNTIME = ['APPDIR', 'APPIMAGE', 'ARGV0', 'OWD'];
const SEARCH_PATHS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'];

/** Whether this executable is in a mounted AppImage. The variables alone may be those of a terminal that is one. */
export const inAppImage = (executable: string, env: NodeJS.ProcessEnv) =>
  !!env.APPIMAGE && path.dirname(executable) === env.APPDIR;

/**
 * An AppImage's files vanish when it quits, and the engine and the command outlive it. So they run from a copy.
 * Resolves to a path of that copy which stays the same across versions.
 */
export async function keepCopy(mount: string, copies: string, version: string): Promise<string> {
  const at = (name: string) => path.join(copies, name);
  const putInPlace = async (name: string, make: (draft: string) => Promise<void>) => {
    await rm(at('draft'), { recursive: true, force: true });
    await make(at('draft'));
    await rename(at('draft'), at(name));
  };
  await mkdir(copies, { recursive: true });
  if (!existsSync(at(version))) {
    await putInPlace(version, (draft) => cp(mount, draft, { recursive: true, verbatimSymlinks: true }));
  }
  await putInPlace(CURRENT, (draft) => symlink(version, draft));
  return at(CURRENT);
}

/** Call it once the engine is of this version, since an older one still loads from its own copy. */
export async function dropOtherCopies(copies: string, version: string): Promise<void> {
  for (const name of await readdir(copies)) {
    if (name !== version && name !== CURRENT) await rm(path.join(copies, name), { recursive: true, force: true });
  }
}

/** The AppImage's launcher puts its own libraries first, and agents must get the system's. */
export function withoutAppImage(env: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  const clean = { ...env };
  for (const name of OF_THE_RUNTIME) delete clean[name];
  for (const name of SEARCH_PATHS) {
    const kept = env[name]?.split(':').filter((entry) => !`${entry}/`.startsWith(`${folder}/`));
    if (kept?.length) clean[name] = kept.join(':');
    else delete clean[name];
  }
  return clean;
}

import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** As much as Node can show of an Electron that runs as Node, down to its taking `.asar` files for folders. */
const DISGUISE = `
  process.versions.electron = '45.0.0';
  process.execPath = process.env.STAND_IN_EXECUTABLE;
  const fs = require('node:fs');
  for (const [owner, name] of [[fs, 'lstatSync'], [fs, 'statSync'], [fs.promises, 'lstat'], [fs.promises, 'stat']]) {
    const plain = owner[name];
    owner[name] = (file, ...rest) => plain(!process.noAsar && String(file).endsWith('.asar') ? '/' : file, ...rest);
  }`;

/** Writes a script in the place of Electron's binary. It is Node when asked to be, and otherwise runs `asApp`. */
export function writeElectron(file: string, asApp = 'exit 9'): string {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(path.join(path.dirname(file), 'disguise.cjs'), DISGUISE);
  const script = `#!/bin/sh
    export STAND_IN_EXECUTABLE="$0"
    here=$(dirname "$0")
    [ "$ELECTRON_RUN_AS_NODE" ] && exec node --require "$here/disguise.cjs" "$@"
    ${asApp}\n`;
  writeFileSync(file, script, { mode: 0o755 });
  return file;
}

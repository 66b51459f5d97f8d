// A restored file is a new one. This gives it what the file that it replaces has and no snapshot holds.
import fs from 'node:fs';
import { homedir } from 'node:os';
import { runProgram } from '../../process';
import { hasTextName, readAttributes, type Owner } from '../objects/attributes';

export interface Replacement {
  old: string;
  new: string;
}

const PATHS_PER_CALL = 200;

const run = async (command: string, args: string[], input?: string) =>
  (await runProgram(command, args, { cwd: homedir(), env: process.env, input, timeoutMs: 60_000 })).output.toString();

const SYSTEM = { platform: process.platform, run };

/** On Windows, starts the new file as an emptied copy of the old, which keeps its alternate data streams. */
export async function startAsCopy(file: Replacement, { platform } = SYSTEM): Promise<void> {
  if (platform !== 'win32' || !fs.existsSync(file.old)) return;
  await fs.promises.copyFile(file.old, file.new);
  fs.chmodSync(file.new, 0o600);
  fs.truncateSync(file.new);
}

// On Windows, setting a list also makes the file inherit from the directory that it is in now.
const COPY_ACLS = [
  '[Console]::InputEncoding = [Text.UTF8Encoding]::new($false)',
  'foreach ($file in ConvertFrom-Json ([Console]::In.ReadToEnd())) { $acl = [Security.AccessControl.FileSecurity]::new()',
  "$acl.SetSecurityDescriptorSddlForm([IO.File]::GetAccessControl($file.old).GetSecurityDescriptorSddlForm('Access'), 'Access')",
  '[IO.File]::SetAccessControl($file.new, $acl) }',
].join('; ');

/** An entry as `ls -e` of macOS prints it. One of an account that no longer exists has no name, and is dropped. */
const MAC_ENTRY = /^ \d+: ((?:user|group):.+?)( inherited)? (allow|deny) (\S+)$/gm;

/** For new files that are in their places, since an ACL may forbid writing or moving them. */
export async function copyAcls(files: Replacement[], { platform, run } = SYSTEM): Promise<void> {
  if (platform === 'win32' && files.length > 0)
    await run('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', COPY_ACLS], JSON.stringify(files));
  for (let start = 0; platform === 'darwin' && start < files.length; start += PATHS_PER_CALL) {
    const some = files.slice(start, start + PATHS_PER_CALL);
    const found = await run('/usr/bin/find', [...some.map(({ old }) => old), '-prune', '-acl', '-print0']);
    for (const file of some.filter(({ old }) => found.split('\0').includes(old))) {
      // `cp -p` would leave out the entries that the file has inherited.
      const entries = [...(await run('/bin/ls', ['-ledq', file.old])).matchAll(MAC_ENTRY)].map(
        ([, who, inherited, verb, rights]) => `${who}:${verb}:${rights}${inherited ? ',inherited' : ''}\n`,
      );
      if (entries.length > 0) await run('/bin/chmod', ['-E', file.new], entries.join(''));
    }
  }
}

/** The attributes of a file whose name is not UTF-8, read through a link at `spare`. Undefined for any other file. */
export function attributesByLink(
  file: string | Buffer,
  spare: string | Buffer,
  usual: Owner,
): string | null | undefined {
  if (hasTextName(file)) return undefined;
  try {
    fs.linkSync(file, spare);
    return readAttributes(spare, fs.lstatSync(spare), usual);
  } catch {
    // The file system has no hard links, or the file is another user's.
    return undefined;
  } finally {
    fs.rmSync(spare, { force: true });
  }
}

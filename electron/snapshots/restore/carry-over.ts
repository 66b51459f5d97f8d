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

/** Starts new files as emptied copies of the old, where that keeps an ACL of macOS or the streams of Windows. */
export async function startAsCopies(files: Replacement[], { platform, run } = SYSTEM): Promise<void> {
  const empty = (file: string) => {
    fs.chmodSync(file, 0o600);
    fs.truncateSync(file);
  };
  for (const file of platform === 'win32' ? files : []) {
    await fs.promises.copyFile(file.old, file.new);
    empty(file.new);
  }
  for (let start = 0; platform === 'darwin' && start < files.length; start += PATHS_PER_CALL) {
    const some = files.slice(start, start + PATHS_PER_CALL);
    const found = await run('/usr/bin/find', [...some.map(({ old }) => old), '-prune', '-acl', '-print0']);
    for (const file of some.filter(({ old }) => found.split('\0').includes(old))) {
      await run('/bin/cp', ['-p', file.old, file.new]);
      empty(file.new);
    }
  }
}

// Setting a list also makes the file inherit from the directory that it is in now.
const COPY_ACLS = [
  '[Console]::InputEncoding = [Text.UTF8Encoding]::new($false)',
  'foreach ($file in ConvertFrom-Json ([Console]::In.ReadToEnd())) { $acl = [Security.AccessControl.FileSecurity]::new()',
  "$acl.SetSecurityDescriptorSddlForm([IO.File]::GetAccessControl($file.old).GetSecurityDescriptorSddlForm('Access'), 'Access')",
  '[IO.File]::SetAccessControl($file.new, $acl) }',
].join('; ');

/** For new files that are in their places. A copy on Windows takes no ACL along. */
export async function copyWindowsAcls(files: Replacement[], { platform, run } = SYSTEM): Promise<void> {
  if (platform !== 'win32' || files.length === 0) return;
  await run('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', COPY_ACLS], JSON.stringify(files));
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

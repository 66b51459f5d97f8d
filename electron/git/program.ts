import { existsSync } from 'node:fs';
import { win32 } from 'node:path';

/**
 * The program to run as git, and the options that go before its command.
 * Windows looks for a bare name in the current folder first, where a repository may have a `git.exe` or a `git.js`.
 * There git also skips or fails on paths over 260 characters unless told otherwise, and worktrees lie deep.
 */
export function gitCommand(
  PATH = process.env.PATH ?? '',
  platform: string = process.platform,
  exists: (file: string) => boolean = existsSync,
): { program: string; options: string[] } {
  if (platform !== 'win32') return { program: 'git', options: [] };
  const folders = PATH.split(';').map((folder) => folder.replaceAll('"', ''));
  const candidates = folders
    .filter((folder) => win32.isAbsolute(folder))
    .map((folder) => win32.join(folder, 'git.exe'));
  return { program: candidates.find((file) => exists(file)) ?? 'git.exe', options: ['-c', 'core.longpaths=true'] };
}

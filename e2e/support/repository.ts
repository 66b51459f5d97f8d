import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { systemVariables } from './system';

/** Runs git with none of the machine's or the user's config. */
export function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const env = { ...systemVariables(), PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
}

export function writeFiles(root: string, files: Record<string, string | Buffer>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), content);
  }
}

/** Every file below `root` with its text, leaving out git's own. */
export function readFiles(root: string): Record<string, string> {
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => name.replaceAll(path.sep, '/'));
  const files = names.filter((name) => !name.split('/').includes('.git') && statSync(path.join(root, name)).isFile());
  return Object.fromEntries(files.sort().map((name) => [name, readFileSync(path.join(root, name), 'utf8')]));
}

/** Makes a repository on `main` with one commit of `files`. */
export function createRepository(root: string, files: Record<string, string | Buffer>): string {
  mkdirSync(root, { recursive: true });
  git(root, 'init', '--initial-branch=main');
  writeFiles(root, files);
  git(root, 'add', '--all');
  git(root, 'commit', '--allow-empty', '--message=Start');
  return root;
}

/** Has git run `script` as it checks each file out. If that fails, no worktree can be made. */
export function onCheckOut(root: string, script: string): void {
  writeFiles(root, { '.git/info/attributes': '* filter=test\n' });
  const settings = { smudge: `(${script}) && cat`, clean: 'cat', required: 'true' };
  for (const [key, value] of Object.entries(settings)) git(root, 'config', `filter.test.${key}`, value);
}

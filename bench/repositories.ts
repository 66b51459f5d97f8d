import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const CACHE = join(tmpdir(), 'turnwise-bench');

/** The recipe runs with git's defaults, whatever the config of this machine. */
export const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Bench',
  GIT_AUTHOR_EMAIL: 'bench@example.com',
  GIT_COMMITTER_NAME: 'Bench',
  GIT_COMMITTER_EMAIL: 'bench@example.com',
};

export const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, env: GIT_ENV, stdio: 'pipe' });

/** Ten files to a directory, three levels deep. */
export function pathOf(index: number, files: number): string {
  const width = Math.ceil(Math.cbrt(files / 10));
  const dir = Math.floor(index / 10);
  return `a${Math.floor(dir / width / width)}/b${Math.floor(dir / width) % width}/c${dir % width}/file${index % 10}.ts`;
}

/** About 1 KB, different in every file. */
function contentOf(index: number): string {
  const value = (line: number) => createHash('md5').update(`${index} ${line}`).digest('hex').slice(0, 16);
  return Array.from({ length: 24 }, (_, line) => `export const value${line} = '${value(line)}';\n`).join('');
}

/** A clean checkout of this many files, generated once. */
export function repository(files: number): string {
  const root = join(CACHE, `repo-${files}`);
  const ready = join(root, '.git', 'generated');
  if (existsSync(ready)) {
    git(root, 'reset', '--hard', '--quiet');
    git(root, 'prune');
    return root;
  }
  console.error(`Generating ${root}`);
  rmSync(root, { recursive: true, force: true });
  for (let index = 0; index < files; index++) {
    const file = join(root, pathOf(index, files));
    if (index % 10 === 0) mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, contentOf(index));
  }
  // Like a real checkout, it has ignore rules and something that they match.
  mkdirSync(join(root, 'node_modules'), { recursive: true });
  writeFileSync(join(root, '.gitignore'), 'node_modules/\n*.log\n');
  writeFileSync(join(root, 'node_modules', 'index.js'), '');
  git(root, 'init', '--quiet');
  git(root, 'config', 'gc.auto', '0');
  git(root, 'add', '-A');
  git(root, 'commit', '--quiet', '-m', 'Generate');
  git(root, 'repack', '-adq', '--window=0');
  writeFileSync(ready, '');
  return root;
}
